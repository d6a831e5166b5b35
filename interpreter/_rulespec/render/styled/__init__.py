"""Draws a scene as styled text. Imports no terminal library, so that a board can be on screen before one has loaded."""
