"""The question: a board, a piece and the rules of the tour."""
