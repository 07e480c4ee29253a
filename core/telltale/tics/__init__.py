"""Tic rules: data in the resources package, and the matcher that applies them."""
