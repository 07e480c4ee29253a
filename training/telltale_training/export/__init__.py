"""From a trained adapter to a model that the editor can load."""
