"""A model as clauses, and a checker of refutations. Nothing here uses a solver.

Stored certificates name variables by number. So for each `tours.VERSION` the order in which variables are
made is fixed for good, and no clause may be dropped. The order of the clauses is free.
"""
