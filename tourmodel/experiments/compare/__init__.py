"""Time strategies against each other, each run in a process of its own."""
