"""The right of the window: the answer, the verdicts and the lists."""
