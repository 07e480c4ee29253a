"""From answers to scores, intervals and tests."""
