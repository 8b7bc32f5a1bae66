"""Tours by a SAT solver."""
