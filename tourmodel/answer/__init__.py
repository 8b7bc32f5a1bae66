"""The answer, and its checker, which uses no solver and no move graph."""
