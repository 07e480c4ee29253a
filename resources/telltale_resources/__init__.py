"""Rules, wording, samples and the built-in model."""
