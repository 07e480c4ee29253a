"""The controls for a deep read: choosing an engine, setting one up, and running it."""
