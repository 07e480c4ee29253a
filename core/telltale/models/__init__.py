"""GGUF models: the catalogue, its downloads, and the user's own files."""
