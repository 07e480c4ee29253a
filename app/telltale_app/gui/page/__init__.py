"""The left of the window: the text, and what is drawn on and around it."""
