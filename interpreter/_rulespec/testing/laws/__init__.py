"""What must hold in every game, whatever its file says."""
