"""Reading prose: what counts as text, and its words, sentences, speech and windows."""
