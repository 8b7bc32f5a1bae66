"""Finders of proofs that no tour exists."""
