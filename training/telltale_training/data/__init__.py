"""From a researcher's file to passages for training, validation and testing."""
