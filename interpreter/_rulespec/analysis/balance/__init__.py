"""How a game plays, measured from games between computers."""
