"""The window. Widgets show state and emit signals; decisions live in modules that need no window."""
