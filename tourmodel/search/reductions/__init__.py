"""Reductions: each removes one rule from a problem, and passes on the rest."""
