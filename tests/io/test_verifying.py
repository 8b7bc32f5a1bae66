import json

import numpy as np
import pytest

import tourmodel as tm
from tourmodel.io import verifying
from tourmodel.io.verifying import checked_answer

RING = [[0, 0], [1, 2], [2, 0], [0, 1], [2, 2], [1, 0], [0, 2], [2, 1]]
TOUR = {"format": 1, "status": "tour", "tour": RING, "model": {"board": "...\n.#.\n...\n"}}
LONGEST = TOUR | {"objective": 8, "bound": 8, "model": {"board": "3x3", "objective": "longest"}}
PROOF = {"weights": [{"weight": 1, "squares": [[1, 1]]}], "regions": [], "ends": 0}
NO = {"format": 1, "status": "impossible", "model": {"board": "3x3"}}


def verify(fields, *model, **keys):
    return tm.verify(json.dumps(fields), *model, **keys)


def no(kind="dead-end", **changes):
    return NO | {"reason": {"kind": kind, "text": "b2 has no moves.", "proof": PROOF | changes}}


def test_a_valid_tour_is_measured():
    verdict = verify(TOUR)
    assert (verdict.valid, verdict.closed, verdict.squares) == (True, True, 8)
    assert (verdict.turns, verdict.crossings) == (8, 16)


def test_a_huge_tour_is_checked_but_not_measured(monkeypatch):
    monkeypatch.setattr(verifying, "MEASURED_CELLS", 8)
    verdict = verify(TOUR)
    assert (verdict.valid, verdict.turns, verdict.crossings) == (True, None, None)


def test_a_proof_is_added_up_again():
    assert "at least 2, and the board can supply at most 0" in verify(no()).text


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        (TOUR | {"tour": RING[:-1]}, "b1 is never visited"),
        (TOUR | {"tour": [*RING, RING[0]]}, "more than once"),
        (TOUR | {"tour": []}, "empty"),
        (TOUR | {"tour": [*RING[:-1], [2, -1]]}, "step 8, [2, -1], is off the 3x3 board"),
        (TOUR | {"tour": [[10**30, 0]]}, "off the 3x3 board"),
        (TOUR | {"tour": [[0, 0, 0]]}, "3 coordinates"),
        (TOUR | {"objective": 8}, "no objective"),
        (LONGEST | {"objective": 9, "bound": 9}, "objective is 9, but the tour's is 8"),
        (LONGEST | {"bound": 7}, "beats"),
        (TOUR | {"bound": 9, "model": TOUR["model"] | {"objective": "fewest-turns"}}, "beats"),
        (no(weights=[{"weight": 1, "squares": [[0, 0]]}]), "the proof fails"),
        (no(weights=[{"weight": 2**40, "squares": [[1, 1]]}]), "below 2**31"),
        (no(weights=[{"weight": 1, "squares": [[3, 3]]}]), "off the 3x3 board"),
        (no("search", weights=[]), "the proof fails"),
        (NO | {"reason": {"kind": "colours", "proof": None}}, "needs a proof"),
    ],
)
def test_wrong_answers(fields, fault):
    verdict = verify(fields)
    assert verdict.valid is False
    assert fault in verdict.faults[0]


@pytest.mark.parametrize(
    "fields", [NO | {"status": "unknown"}, NO | {"reason": {"kind": "search", "proof": None}}]
)
def test_nothing_to_check(fields):
    verdict = verify(fields)
    assert (verdict.valid, bool(verdict), verdict.faults) == (None, False, ())


def test_a_given_model_or_key_wins_over_the_answers_own():
    assert verify(TOUR, "3x3").faults == ("b2 is never visited",)
    assert verify(TOUR, start="c2").faults == ("the tour starts on a3, not on c2",)
    assert verify(LONGEST, tm.Model("3x3", holes=["b2"])).valid
    assert verify(no(), "5x5").valid is False
    assert verify(no(), piece="king").valid is False


def test_answers_and_tours_from_python():
    answer = checked_answer(TOUR, None, {})[0]
    assert tm.verify(answer).valid
    assert tm.verify(answer.tour, closed=False).closed
    assert tm.verify(answer, tm.Model("3x4")).valid is False
    assert tm.verify(answer, tm.Model("2x2")).valid is False
    assert tm.verify(checked_answer(no(), None, {})[0], "4x4").valid is False
    assert tm.verify(np.array(answer.tour.grid, float)).valid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"format": 2, "anything": []}), "format 2, which is newer.*upgrade"),
        (json.dumps(TOUR)[:-30], "not JSON"),
        ("// mine\n" + json.dumps(no()), "line 1.*not JSON"),
        ('{"tour": ' + "[" * 100_000, "nested too deeply"),
        ('{"status": "tour", "status": "unknown"}', "twice"),
        (json.dumps(TOUR | {"status": "tuor"}), "Did you mean 'tour'"),
        (json.dumps(TOUR | {"status": "unknown"}), "but there is a tour"),
        (json.dumps(TOUR | {"tour": [[0, 0], [1.5, 2]]}), "step 2.*not a square"),
        (json.dumps(TOUR | {"model": {"board": "3x3", "colour": 1}}), "model: unknown key 'colour'"),
        (json.dumps(no(ends=None)), "proof: ends is missing"),
        (json.dumps(no(regions=[3])), "not a table"),
    ],
    ids=lambda value: value[-25:],
)
def test_unreadable_answers(text, message):
    with pytest.raises(tm.InputError, match=message):
        tm.verify(text)


def test_an_answer_cannot_name_a_file(tmp_path):
    (board := tmp_path / "ring.txt").write_text(TOUR["model"]["board"])
    (answer := tmp_path / "answer.json").write_text(json.dumps(TOUR | {"model": {"board": str(board)}}))
    for read in (tm.verify, tm.load):
        with pytest.raises(tm.InputError, match="cannot name a file"):
            read(answer)
