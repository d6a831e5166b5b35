"""How pieces and boards look, wherever they are drawn."""
