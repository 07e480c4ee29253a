"""Contradictions: a ledger of what the narrator states, and the rules that compare its entries."""
