"""Make the certificate of a model that has no tour."""

import numpy as np

from tourmodel.answer.proof import Certificate
from tourmodel.clauses import propagation
from tourmodel.clauses.formula import Clauses
from tourmodel.clauses.propagation import HOLDS, NONE
from tourmodel.clauses.rules import encode
from tourmodel.clauses.tours import VERSION
from tourmodel.errors import InternalError, UndecidedError
from tourmodel.model.model import Model
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.sat.solver import Solver
from tourmodel.search.exact.sat.strategy import TourSearch
from tourmodel.search.job import Job

BYTES_PER_BYTE = 50  # of a proof, while it is decoded


def certify(model: Model, job: Job) -> Certificate:
    """Find the cuts that refute `model`, refute it afresh with a log, and keep what the refutation needs.

    The log of the first search would not do: it deletes clauses that later cuts bring back.
    """
    regions = _refuting_regions(model, job)
    job.say("writing the certificate")
    clauses = encode(model)
    cuts = [clauses.cut(region) for region in regions]
    every_cut = [clause for cut in cuts for clause in cut]
    try:
        with Solver(job, with_proof=True) as solver:
            for block in [*clauses.blocks, every_cut]:
                solver.add(block)
            solver.solve()
            log = solver.proof()
    except OSError as error:
        raise UndecidedError(f"the proof's temporary file cannot be written: {error.strerror}") from None
    lemmas, last_uses = _read_log(log)

    job.say("trimming the certificate")
    given = clauses.flat(every_cut)
    verdict, last_uses = propagation.check(clauses.variables, given, lemmas, last_uses, every_lemma=False)
    if verdict != HOLDS:
        raise UndecidedError("CaDiCaL's log does not hold, as when the disk was full for a while")
    cut_uses, lemma_uses = np.split(last_uses[len(clauses) :], [len(every_cut)])
    if clauses.covers_all:  # or else a cut has variables of its own, and later ones would be renumbered
        owners = np.repeat(np.arange(len(cuts)), list(map(len, cuts)))
        regions = [regions[place] for place in np.unique(owners[cut_uses != NONE])]
    kept = lemma_uses != NONE
    places = np.concatenate([[0], np.cumsum(kept)])
    cells = tuple(model.board.cells[np.sort(region)] for region in regions)
    return Certificate(VERSION, cells, lemmas.only(kept).lists(), places[lemma_uses[kept]].tolist())


def _refuting_regions(model: Model, job: Job) -> list[np.ndarray]:
    """A region and the rest have one border, so none of these holds the dummy, or over half of a graph."""
    tours = TourSearch(model, job)
    if tours.run():
        raise InternalError(f"{job.strategy} found no tour, but CaDiCaL found one")
    size, dummy = tours.clauses.size, tours.clauses.dummy
    regions = []
    for region in tours.cycles.regions:
        is_outside = 2 * len(region) > size if dummy is None else dummy in region
        regions.append(np.delete(np.arange(size), region) if is_outside else region)
    return regions


def _read_log(log: bytes) -> tuple[Clauses, np.ndarray]:
    """The lemmas of a binary DRAT proof, and for each the last lemma before its deletion.

    A line is "a" or "d", then each literal as 2v or 2v + 1 in bytes of seven bits, then a zero.
    """
    reserve(BYTES_PER_BYTE * len(log), "reading the refutation")
    data = np.frombuffer(log, np.uint8)
    begins = np.flatnonzero(np.concatenate([[True], data < 128])[:-1])
    shifts = 7 * (np.arange(len(data)) - np.repeat(begins, np.diff(begins, append=len(data))))
    numbers = np.add.reduceat((data & 127).astype(np.int64) << shifts, begins)
    ends = np.flatnonzero(numbers == 0)
    marks = np.concatenate([[0], ends + 1])[:-1]
    is_added, codes = numbers[marks] == ord("a"), np.delete(numbers, np.concatenate([marks, ends]))
    lines = Clauses.sized(ends - marks - 1, np.where(codes & 1, -(codes >> 1), codes >> 1))

    salt = np.random.default_rng(0).integers(2**64, size=codes.max(initial=0) + 1, dtype=np.uint64)
    hashes = np.diff(np.concatenate([np.zeros(1, np.uint64), np.cumsum(salt[codes])])[lines.first])
    last_uses, count = np.full(np.count_nonzero(is_added), len(is_added)), 0
    live: dict[int, list[int]] = {}
    for added, key in zip(is_added.tolist(), hashes.tolist(), strict=True):
        if added:
            live.setdefault(key, []).append(count)
            count += 1
        elif live.get(key):
            last_uses[live[key].pop()] = count - 1
    return lines.only(is_added), last_uses
