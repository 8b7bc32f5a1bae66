"""How many tours there are, which they are, and where they can start."""
