"""The sizes at which `auto` changes its mind. None of them changes an answer, only how soon it comes.

With every gate at zero, the smallest board is treated as a huge one, which lets tests set the methods for
large boards beside the oracle.
"""

from dataclasses import dataclass


@dataclass
class Gates:
    small_squares: int = 200  # up to which a solver has a plain tour before numba could load
    small_moves: int = 1500
    small_with_steps: int = 100  # likewise, for rules about steps
    small_with_choice: int = 65  # likewise, if squares may be left out
    small_with_objective: int = 30  # likewise, for an optimum
    clause_moves: int = 8000  # up to which clauses go before the local search
    squares_a_clue: int = 12  # with fewer, the exact search of the steps goes before the routing
    squares_a_one_way: int = 32  # with more, it costs little to forbid the one-way moves
    stamped_squares: int = 250_000  # from which stamping beats weaving the whole board
    unbuilt_squares: int = 4_000_000  # from which a "no" does not wait for the move graph and its proofs


GATES = Gates()
