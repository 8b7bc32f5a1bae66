"""A model in the formats of other solvers. Each file has a solution exactly when the model has a tour."""
