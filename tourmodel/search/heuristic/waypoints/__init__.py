"""Tours through a few given squares of a large board, at given steps or in a given order."""
