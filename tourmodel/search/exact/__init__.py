"""The methods that search exhaustively, and so can say that there is no tour."""
