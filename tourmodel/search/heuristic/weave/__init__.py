"""The tuned path: give every square two moves, then join the cycles into one."""
