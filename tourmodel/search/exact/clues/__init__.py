"""Ways to meet clues that are quicker than integer steps on the circuit."""
