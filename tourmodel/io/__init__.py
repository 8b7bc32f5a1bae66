"""Model files, answer files and other people's tours."""
