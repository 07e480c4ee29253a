"""The right of the window: verdicts and findings."""
