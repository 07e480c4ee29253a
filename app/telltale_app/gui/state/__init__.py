"""What the window knows and keeps, apart from how it is shown."""
