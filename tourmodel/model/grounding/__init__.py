"""Grounding: work out all that the model fixes in its expressions, and leave terms."""
