def openspiel():
    pass
