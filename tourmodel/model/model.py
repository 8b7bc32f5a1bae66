"""The model: one question about one board."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from tourmodel.board.board import Board, GraphBoard, Square
from tourmodel.board.geometry import SYMMETRIES, WRAPS, Geometry, image
from tourmodel.board.piece import Piece
from tourmodel.board.readers.sources import read_board
from tourmodel.board.values import Move, read_choice, read_clues, read_flag, read_list, read_move
from tourmodel.errors import InputError, located, shown
from tourmodel.memory import reserve
from tourmodel.model.moves import Moves, build_moves

if TYPE_CHECKING:
    import networkx as nx

OBJECTIVES = ("longest", "fewest-turns", "fewest-crossings")


def cost(objective: str | None, value: int | None) -> int:
    """A value of the objective, signed so that less is better."""
    return (-1 if objective == "longest" else 1) * (value or 0)


def beats(objective: str | None, value: int | None, other: int | None) -> bool:
    """Whether both values are known, and the first is better."""
    return value is not None and other is not None and cost(objective, value) < cost(objective, other)


class Model:
    """A board, a piece and the rules of the tour. The arguments are the keys of a model file.

    `board` is a size ("8x8"), a map, the path of a board file, a boolean array or a networkx graph.
    A square is `(row, column)` from the top left, "row,column", a chess name, or a graph's node.
    A model that contradicts its own board, such as one with its start in a hole, raises InputError.

    >>> model = Model("3x4", closed=False, start="a1")
    >>> model
    Model('3x4', closed=False, start=[2, 0])
    >>> sorted(model.graph[2, 0])
    [(0, 1), (1, 2)]
    """

    def __init__(
        self,
        board: Any,
        *,
        title: str | None = None,
        squares: str | None = None,
        width: int | None = None,
        read: str | None = None,
        holes: Iterable[Any] = (),
        wrap: str = "none",
        piece: Any = "knight",
        closed: bool = True,
        start: Any = None,
        end: Any = None,
        require: Iterable[Any] = (),
        forbid: Iterable[Any] = (),
        clues: Mapping[Any, Any] | None = None,
        symmetry: str | None = None,
        uncrossed: bool = False,
        objective: str | None = None,
    ) -> None:
        self.reading = reading = read_board(board, squares, width, read)
        if not isinstance(title, str | None):
            raise InputError(f"title: {shown(title)} is not text")
        self.title = reading.title if title is None else title
        with located("holes"):
            self._holes = sorted({reading.board.locate(hole) for hole in read_list(holes, '["a1", "b2"]')})
            self.board: Board = reading.board.without(self._holes) if self._holes else reading.board
        with located("wrap"):
            self.wrap = self._read_wrap(wrap)
        with located("piece"):
            self.piece = Piece.read(piece)
            self.geometry = Geometry(self.board, self._leaps(), self.wrap)
        with located("closed"):
            self.closed = read_flag(closed)
        with located("start"):
            self.start_cell = self._read_end(start, reading.start)
        with located("end"):
            self.end_cell = self._read_end(end, reading.end)
        with located("require"):
            self.required_moves = self._read_moves(require)
        with located("forbid"):
            self.forbidden_moves = self._read_moves(forbid)
        with located("clues"):
            drawn = read_clues(self.board, {self.board.square(c): step for c, step in reading.clues.items()})
            self.clue_steps = drawn | read_clues(self.board, {} if clues is None else clues)
        with located("objective"):
            self.objective = None if objective is None else read_choice(objective, OBJECTIVES)
        with located("symmetry"):
            self.symmetry = None if symmetry is None else self._read_symmetry(symmetry)
        with located("uncrossed"):
            self.uncrossed = read_flag(uncrossed)
        self._check_angles()
        self._check_ends_and_moves()

    @property
    def start(self) -> Square | None:
        return None if self.start_cell is None else self.board.square(self.start_cell)

    @property
    def end(self) -> Square | None:
        return None if self.end_cell is None else self.board.square(self.end_cell)

    @property
    def is_graph(self) -> bool:
        return isinstance(self.board, GraphBoard)

    @property
    def is_flat(self) -> bool:
        """Whether the board has rows and columns, and no edges joined."""
        return len(self.board.shape) == 2 and self.wrap == "none"

    @property
    def rules(self) -> frozenset[str]:
        """What the model asks beyond ends and given moves, which every strategy honours."""
        asked = {"clues": self.clue_steps, "symmetry": self.symmetry, "uncrossed": self.uncrossed}
        return frozenset([*(rule for rule in asked if asked[rule]), *filter(None, [self.objective])])

    @property
    def given_ends(self) -> list[int]:
        return [cell for cell in (self.start_cell, self.end_cell) if cell is not None]

    @property
    def fixed_moves(self) -> frozenset[Move]:
        """The required moves, with the one that a closed tour makes from its given end to its start."""
        if self.closed and len(ends := self.given_ends) == 2:
            return self.required_moves | {(min(ends), max(ends))}
        return self.required_moves

    @cached_property
    def moves(self) -> Moves:
        """The move graph on flat arrays, without the forbidden moves."""
        return build_moves(self.board, self.geometry.leaps, self.wrap, self.forbidden_moves)

    @cached_property
    def graph(self) -> "nx.Graph":
        """The networkx move graph, with squares as nodes, without the forbidden moves. Built on first use."""
        import networkx as nx

        reserve(400 * self.board.size + 130 * len(self.moves.to), f"the networkx graph of {self.board}")
        squares = self.board.squares(self.board.cells)
        graph = nx.Graph()
        graph.add_nodes_from(squares)
        graph.add_edges_from((squares[a], squares[b]) for a, b in self.moves.pairs().tolist())
        return nx.freeze(graph)

    def replace(self, **changes: Any) -> "Model":
        """A model like this one, with some arguments changed."""
        return Model(**{"board": self.reading.board, **self._keys(), **changes})

    def spec(self) -> dict[str, Any]:
        """The model as the keys of a model file, complete in itself: it names no other file."""
        board, keys = self.reading.board, self._keys()
        if isinstance(board, GraphBoard):
            nodes = [int(label) if isinstance(label, Integral) else str(label) for label in board.labels]
            return {"board": {"nodes": nodes, "edges": board.edges.tolist()}, **keys}
        if len(board.shape) == 2 and not board.is_solid:
            marks = np.full((board.shape[0], board.shape[1] + 1), ord("\n"), np.uint8)
            marks[:, :-1] = np.where(board.mask, np.uint8(ord(".")), np.uint8(ord("#")))
            return {"board": marks.tobytes().decode(), **keys}
        if not board.is_solid:
            keys["holes"] = np.argwhere(~self.board.mask).tolist()
        return {"board": board.dimensions, **keys}

    def __repr__(self) -> str:
        keys = self.spec()
        return f"Model({', '.join([repr(keys.pop('board')), *(f'{k}={v!r}' for k, v in keys.items())])})"

    def __str__(self) -> str:
        """The board and the piece in words, such as "8x8" or "5x5 (torus, camel)"."""
        unusual = [word for word in (self.wrap, str(self.piece)) if word not in ("none", "knight")]
        return f"{self.board} ({', '.join(unusual)})" if unusual else str(self.board)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("moves", "graph")}

    def _keys(self) -> dict[str, Any]:
        """The arguments other than the board that differ from their defaults."""

        def points(cells: Iterable[int]) -> list[list[int]]:
            return self.board.points(list(cells)).tolist()

        def text(cell: int) -> str:
            return f"[{cell}]" if self.is_graph else ",".join(map(str, points([cell])[0]))

        keys = {
            "title": self.title,
            "holes": points(self._holes),
            "wrap": self.wrap != "none" and self.wrap,
            "piece": self.piece.spec != "knight" and self.piece.spec,
            "start": self.start_cell is not None and points([self.start_cell])[0],
            "end": self.end_cell is not None and points([self.end_cell])[0],
            "require": [points(move) for move in sorted(self.required_moves)],
            "forbid": [points(move) for move in sorted(self.forbidden_moves)],
            "clues": {text(c): list(s) if len(s) > 1 else s[0] for c, s in self.clue_steps.items()},
            "symmetry": self.symmetry,
            "uncrossed": self.uncrossed,
            "objective": self.objective,
        }
        return ({} if self.closed else {"closed": False}) | {
            key: value for key, value in keys.items() if value
        }

    def _read_wrap(self, value: Any) -> str:
        wrap = read_choice("none" if value is None else value, WRAPS)
        if wrap != "none" and self.is_graph:
            raise InputError("a graph has no edges of the board to join")
        if wrap not in ("none", "torus") and len(self.board.shape) != 2:
            raise InputError(f"a box can wrap only as a torus, not as a {wrap}")
        return wrap

    def _leaps(self) -> tuple[tuple[int, ...], ...]:
        if self.is_graph and self.piece.spec != "knight":
            raise InputError("a graph's edges are its moves, so it takes no piece")
        return () if self.is_graph else self.piece.directions(len(self.board.shape))

    def _read_end(self, square: Any, drawn: int | None) -> int | None:
        if square is None and drawn is None:
            return None
        return self.board.cell(self.board.square(drawn) if square is None and drawn is not None else square)

    def _read_moves(self, value: Any) -> frozenset[Move]:
        moves = [read_move(self.board, move) for move in read_list(value, '[["a1", "b3"]]')]
        if moves and not (joined := self.geometry.joins(*np.array(moves).T)).all():
            a, b = map(self.board.name, moves[joined.argmin()])
            raise InputError(f"{a} to {b} is not {self.a_move}")
        return frozenset(moves)

    @property
    def a_move(self) -> str:
        """Such as "a knight's move"."""
        if self.is_graph:
            return "an edge of the graph"
        return f"{'an' if str(self.piece)[0] in 'aeiou' else 'a'} {self.piece}'s move"

    def _read_symmetry(self, value: Any) -> str:
        symmetry, board = read_choice(value, SYMMETRIES), self.board
        if len(board.shape) != 2:
            raise InputError("it needs a board of rows and columns")
        if symmetry == "quarter-turn" and board.shape[0] != board.shape[1]:
            raise InputError(f"a quarter-turn needs a square board, not {board.dimensions}")
        if self.objective != "longest" and not board.is_solid:
            lone = board.cells[~board.holds(image(board.cells, board.shape, symmetry))]
            if len(lone):
                raise InputError(
                    f"the board lacks it: the {symmetry} image of {board.name(lone[0])} is a hole"
                )
        return symmetry

    def _check_angles(self) -> None:
        kind = "a graph" if self.is_graph else "a box" if self.wrap == "none" else "a wrapped board"
        if not self.is_flat and (self.uncrossed or self.objective == "fewest-crossings"):
            key = "uncrossed" if self.uncrossed else "objective"
            raise InputError(f"{key}: crossings are not defined on {kind}")
        if self.objective == "fewest-turns" and (self.is_graph or self.wrap != "none"):
            raise InputError(f"objective: turns are not defined on {kind}")

    def _check_ends_and_moves(self) -> None:
        if len(ends := self.given_ends) == 2:
            start, end = map(self.board.name, ends)
            if ends[0] == ends[1] and (self.closed or self.board.size > 1):
                advice = "; for a tour that returns there, give only the start of a closed tour"
                raise InputError(f"end: {end} is the start too{advice}")
            if self.closed and not self.geometry.joins(*np.array([ends]).T)[0]:
                raise InputError(
                    f"end: a closed tour returns from {end} to {start}, which is not {self.a_move}; "
                    "if it need not return, use --open (closed = false)"
                )
        for move in sorted(self.fixed_moves & self.forbidden_moves):
            a, b = map(self.board.name, move)
            raise InputError(f"forbid: the tour is also required to use {a} to {b}")
