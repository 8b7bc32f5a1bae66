"""The AddCircuit model, and CP-SAT run on it."""
