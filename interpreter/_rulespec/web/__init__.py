"""Tables in a browser. The server holds every game, and `page/` only draws what it is sent."""
