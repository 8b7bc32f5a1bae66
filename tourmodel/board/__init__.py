"""Boards: their squares, the names of squares, and the forms that boards are read from."""
