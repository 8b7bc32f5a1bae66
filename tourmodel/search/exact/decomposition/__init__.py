"""Dynamic programming over a branch decomposition, which settles a graph or simplifies its gadgets."""
