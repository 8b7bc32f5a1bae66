"""The language of a model's own rules: a small part of Python, which is read as a tree and never run."""
