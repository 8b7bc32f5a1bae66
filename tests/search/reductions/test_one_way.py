import tourmodel as tm
from tests.search.heuristic.test_routes import exactly, random_keys
from tests.search.reductions.reducing import outcome_of
from tourmodel.answer.check_tour import tour_faults
from tourmodel.search.reductions.one_way import forbidding, splitting

BOARDS = [{"board": "3x3", "piece": "king"}, {"board": "3x4", "piece": "wazir"}]


def test_both_reductions_agree_with_cpsat():
    seen = set()
    for seed in range(30):
        rng, model, _, moves = random_keys(seed, BOARDS)
        model = model.replace(one_way=moves[1 : rng.randint(2, len(moves))])
        has_tour = bool(exactly(model).tour)
        split, avoiding = outcome_of(splitting, model), outcome_of(forbidding, model)
        assert isinstance(split, tm.Tour) == has_tour, repr(model)
        for found in (split, avoiding):
            assert not isinstance(found, tm.Tour) or tour_faults(found) == [], repr(model)
        seen.add((has_tour, bool(avoiding)))
    assert seen == {(False, False), (True, False), (True, True)}
