"""From marks to help: explanations, fixes and questions, and one answer on the whole draft."""
