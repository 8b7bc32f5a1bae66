"""Graphs as boards: from Python's values, and from the files that graphs are kept in."""
