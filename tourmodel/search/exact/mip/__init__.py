"""The Dantzig-Fulkerson-Johnson formulation, on SCIP."""
