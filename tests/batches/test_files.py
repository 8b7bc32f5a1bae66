import csv
import json
import shutil
from dataclasses import replace

import pytest

import tourmodel as tm
from tourmodel.batches.journal import JOURNALS
from tourmodel.batches.rows import Row

MODELS = {"=3x3": "3x3", 'é, "騎士"': "3x10", "gives up": "4x4", "bad": "0x0", "last": "5x6"}
OPTIONS = {"strategy": "warnsdorff", "time_limit": 600}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, tm.batch(MODELS, outputs=[folder / "a.jsonl", folder / "a.csv"], **OPTIONS)


@pytest.fixture(params=JOURNALS)
def path(request, finished, tmp_path):
    return shutil.copy(finished[0] / f"a{request.param}", tmp_path / f"a{request.param}")


def kept(path, models=MODELS, **options):
    """The rows that a batch begins with."""

    def stop(result, stage):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        tm.batch(models, outputs=path, progress=stop, **OPTIONS | options)
    return stopped.value.result


def test_a_line_is_an_answer_and_a_name_is_no_formula(finished):
    folder, result = finished
    lines = (folder / "a.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["name"] for line in lines] == list(MODELS)
    assert tm.verify(lines[-1]).valid
    rows = list(csv.DictReader((folder / "a.csv").read_text("utf-8").splitlines()))
    assert [row["model"] for row in rows] == ["'=3x3", *list(MODELS)[1:]]
    assert [row["status"] for row in rows] == [row.status for row in result.rows]


def test_a_file_that_is_cut_anywhere_keeps_its_whole_lines(path, finished):
    data, rows = path.read_bytes(), finished[1].rows
    header = path.suffix == ".csv"
    for length in range(data.index(b"\n") + 1 if header else 1, len(data), 1 if header else 5):
        path.write_bytes(data[:length])
        whole = data[: length + 1 + header].count(b"\n") - header
        found = list(JOURNALS[path.suffix](path, False).read(list(MODELS)).values())
        assert [row for row in found if row.digest] == [row for row in rows[:whole] if row.digest], length


def test_an_unfinished_file_is_taken_up_and_a_finished_one_only_if_told(path, finished):
    read = [row for row in finished[1].rows if not row.is_unreadable]
    assert kept(path).rows == []
    assert kept(path, MODELS | {"more": "6x6"}, resume=False).rows == []
    assert kept(path, MODELS | {"more": "6x6"}).rows == read
    assert kept(path, resume=True).rows == read


def test_other_limits_try_the_undecided_again(path, finished):
    decided = [row for row in finished[1].rows if row.is_decided]
    assert 0 < len(decided) < 4
    assert kept(path, resume=True, time_limit=900).rows == decided


@pytest.mark.parametrize(
    "change", [{"closed": False}, {"seed": 1}, {"strategy": "auto"}, {"count": True, "strategy": "auto"}]
)
def test_a_row_never_answers_another_question(path, change):
    before = path.read_bytes()
    assert kept(path, MODELS | {"more": "6x6"}, **change).rows == []
    with pytest.raises(tm.InputError, match="answers another question|no header"):
        kept(path, resume=True, **change)
    assert path.read_bytes() == before


def test_resume_loses_no_row(path):
    with pytest.raises(tm.InputError, match="its row for '?=3x3 is not asked for"):
        kept(path, {"last": "5x6"}, resume=True)


def test_a_csv_can_be_added_later_but_a_jsonl_needs_the_answers(finished, tmp_path):
    old = [shutil.copy(finished[0] / name, tmp_path) for name in ("a.jsonl", "a.csv")]
    result = kept([old[0], tmp_path / "new.csv"], resume=True)
    assert result.answers["last"].tour.squares == finished[1].answers["last"].tour.squares
    assert kept(tmp_path / "new.csv", resume=True).rows == result.rows
    assert kept([old[1], tmp_path / "new.jsonl"], resume=True).rows == []


def test_a_csv_that_a_spreadsheet_saved(finished, tmp_path):
    lines = csv.reader((finished[0] / "a.csv").read_text("utf-8").replace("'=", "=").splitlines())
    with (tmp_path / "a.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(lines)
    assert kept(tmp_path / "a.csv", resume=True).rows == [row for row in finished[1].rows if row.digest]


@pytest.mark.parametrize("suffix", JOURNALS)
def test_a_huge_count_is_kept_whole_and_never_rounded(tmp_path, suffix):
    huge = Row("huge", "counted", 1.0, 9, count=7**6000, complete=True, digest=f"q{'0' * 16}-000000")
    rounded = replace(huge, model="rounded", count=123_456_789_012_345_000_000)
    journal = JOURNALS[suffix](tmp_path / f"a{suffix}", True)
    journal.rewrite([])
    for row in (huge, rounded):
        journal.append(row, "")
    assert list(journal.read(["huge", "rounded"]).values()) == [huge] + [rounded] * (suffix == ".jsonl")
