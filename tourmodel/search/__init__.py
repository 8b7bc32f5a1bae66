"""Ways to search for a tour."""
