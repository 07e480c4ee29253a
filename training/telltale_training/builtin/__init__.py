"""The recipe that makes the built-in model: fine-tune, export, calibrate, measure."""
