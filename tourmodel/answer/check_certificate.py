"""Check a certificate against clauses that are built again from the model."""

from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import Certificate
from tourmodel.clauses import propagation
from tourmodel.clauses.formula import Clauses
from tourmodel.clauses.propagation import HOLDS, NO_CONFLICT
from tourmodel.clauses.rules import encode
from tourmodel.clauses.tours import VERSION
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model


def certificate_faults(model: Model, certificate: Certificate) -> list[str]:
    """What is wrong with `certificate`. If nothing is, the model has no tour."""
    if faults := list(_faults_of_form(model, certificate)):
        return faults
    variables, given = refuted_clauses(model, certificate)
    lemmas, last_uses = certificate.lemmas, certificate.last_uses
    for number, lemma in enumerate(lemmas, 1):
        if lemma and (0 in lemma or max(max(lemma), -min(lemma)) > variables):
            return [f"lemma {number:,} names a variable that the model's clauses do not have"]
    lasts = np.full(len(lemmas), len(lemmas)) if last_uses is None else np.array(last_uses, np.int64)
    verdict, _ = propagation.check(variables, given, Clauses.of(lemmas), lasts, every_lemma=True)
    if verdict == NO_CONFLICT:
        return ["the lemmas lead to no contradiction with the model's clauses"]
    return [] if verdict == HOLDS else [f"lemma {verdict + 1:,} does not follow by unit propagation"]


def refuted_clauses(model: Model, certificate: Certificate) -> tuple[int, Clauses]:
    """The number of variables, and the model's clauses with the cuts of the certificate's regions."""
    if certificate.version != VERSION:
        raise UnsupportedError(
            f"the certificate is of version {certificate.version}, and this release knows {VERSION}"
        )
    clauses = encode(model)
    cuts = [clause for cells in certificate.regions for clause in clauses.cut(clauses.nodes(cells))]
    return clauses.variables, clauses.flat(cuts)


def _faults_of_form(model: Model, certificate: Certificate) -> Iterator[str]:
    board, count, last_uses = model.board, len(certificate.lemmas), certificate.last_uses
    for number, cells in enumerate(certificate.regions, 1):
        if not np.isin(cells, board.cells).all():
            yield f"region {number} lists a square that is not on the board"
        elif not 0 < len(np.unique(cells)) < board.size + (not model.closed):
            yield f"region {number} is {'the whole board' if len(cells) else 'empty'}"
    if last_uses is not None and (len(last_uses) != count or not all(0 <= use <= count for use in last_uses)):
        yield f"last_uses must have a number from 0 to {count:,} for each of the {count:,} lemmas"
