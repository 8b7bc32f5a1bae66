"""Fewer turns or crossings, on boards too large to optimise whole."""
