"""Easy passages first: how many labels a passage could have is how difficult it is."""
