"""Fine-tuning a language model with LoRA."""
