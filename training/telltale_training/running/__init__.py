"""One run of a recipe: what it needs, the order of its steps, and the folder that lets it resume."""
