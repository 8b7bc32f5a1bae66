"""The checker against the definition, on random formulas and lemmas."""

import random

import numpy as np

from tourmodel.clauses.formula import Clauses
from tourmodel.clauses.propagation import HOLDS, NO_CONFLICT, NONE, check


def follows(clauses, lemma):
    true = {-literal for literal in lemma}
    while True:
        rests = [{x for x in clause if -x not in true} for clause in clauses if not true & set(clause)]
        if not all(rests):
            return True
        if not (unit := next((rest for rest in rests if len(rest) == 1), None)):
            return False
        true |= unit


def verdict(variables, given, lemmas, last_uses=None, every_lemma=True):
    lasts = np.full(len(lemmas), len(lemmas)) if last_uses is None else np.array(last_uses, int)
    return check(variables, Clauses.of(given), Clauses.of(lemmas), lasts, every_lemma)


def test_the_verdict_is_that_of_the_definition_and_a_trimmed_proof_holds():
    seen = set()
    for seed in range(60):
        rng = random.Random(seed)

        def clause(size, rng=rng):
            return [variable * rng.choice((1, -1)) for variable in rng.sample(range(1, 9), size)]

        given, lemmas = [clause(rng.choice((2, 3, 3, 3, 3, 4))) for _ in range(42)], []
        for _ in range(60):
            if follows(given + lemmas, lemma := clause(rng.randint(1, 3))) or rng.random() < 0.03:
                lemmas.append(lemma)
        wrong = [at for at, lemma in enumerate(lemmas) if not follows(given + lemmas[:at], lemma)]
        expected = (wrong[-1] if wrong else HOLDS) if follows(given + lemmas, []) else NO_CONFLICT
        assert verdict(8, given, lemmas)[0] == expected, seed
        seen.add(min(expected, 0))
        if expected == HOLDS:
            uses = verdict(8, given, lemmas, every_lemma=False)[1]
            core = [clause for clause, use in zip(given, uses, strict=False) if use != NONE]
            kept = np.flatnonzero(uses[len(given) :] != NONE)
            last_uses = np.searchsorted(kept, uses[len(given) :][kept])
            assert verdict(8, core, [lemmas[at] for at in kept], last_uses)[0] == HOLDS, seed
    assert seen == {HOLDS, NO_CONFLICT, 0}


def test_a_lemma_that_is_forgotten_too_soon_is_missed():
    given = [[a, b, c] for a in (1, -1) for b in (2, -2) for c in (3, -3)]
    lemmas = [[1, 2], [-1, 2], [2]]
    assert verdict(3, given, [*lemmas, [1]], [2, 2, 4, 4])[0] == HOLDS
    assert verdict(3, given, [*lemmas, [1]], [0, 1, 4, 4])[0] == 2
