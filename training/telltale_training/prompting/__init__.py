"""Asking a language model for a passage's label, with or without examples."""
