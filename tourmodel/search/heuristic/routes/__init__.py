"""Costs, optional squares and one-way moves on boards that are too large for CP-SAT alone."""
