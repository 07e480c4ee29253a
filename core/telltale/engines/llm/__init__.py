"""The deep read: one engine that owns prompts, windows and anchoring, above any language model."""
