"""Symmetric tours at the scale of the weave: find a path through one square of each orbit, and unfold it."""
