"""The built-in engine: tic rules and a small encoder, run offline."""
