"""Language models behind one protocol: local GGUF files, local transformers weights, and servers."""
