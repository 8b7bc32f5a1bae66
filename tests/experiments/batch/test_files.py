import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import tourmodel as tm
from tourmodel.experiments.batch.result import Batch
from tourmodel.experiments.batch.run import FILES
from tourmodel.experiments.journal import Journal
from tourmodel.experiments.row import Row

MODELS = {"=3x3": "3x3", 'é, "騎士"': "3x10", "gives up": "4x4", "bad": "0x0", "last": "5x6"}
OPTIONS = {"strategy": "warnsdorff", "time_limit": 600}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, tm.batch(MODELS, outputs=[folder / "a.jsonl", folder / "a.csv"], **OPTIONS)


@pytest.fixture(params=FILES)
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
    for length in range(data.index(b"\n") + 1 if header else 1, len(data), 3 if header else 11):
        path.write_bytes(data[:length])
        whole = data[: length + 1 + header].count(b"\n") - header
        found = list(FILES[path.suffix](path, finished[1]).read())
        assert [row for row in found if row.digest] == [row for row in rows[:whole] if row.digest], length


def test_the_rows_are_kept_unless_afresh(path, finished):
    read = [row for row in finished[1].rows if row.digest]
    assert kept(path, afresh=True).rows == []
    assert kept(path).rows == kept(path, resume=True).rows == read
    assert kept(path, MODELS | {"more": "6x6"}).rows == read


def test_other_limits_try_the_undecided_again_if_told_and_lose_no_row_meanwhile(path, finished):
    decided, before = [row for row in finished[1].rows if row.is_answered], path.read_bytes()
    assert 0 < len(decided) < 4
    with pytest.raises(tm.InputError, match="stopped short under other limits, and --resume"):
        kept(path, time_limit=900)
    assert kept(path, resume=True, time_limit=900).rows == decided
    assert path.read_bytes() == before


def test_a_later_row_replaces_one_that_stopped_short(finished, tmp_path):
    files = [Path(shutil.copy(finished[0] / name, tmp_path)) for name in ("a.jsonl", "a.csv")]
    result = tm.batch(MODELS, outputs=files, resume=True, **OPTIONS | {"time_limit": 900})
    assert result.rows[0].digest != finished[1].rows[0].digest
    for path in files:
        assert list(FILES[path.suffix](path, result).read()) == result.rows


@pytest.mark.parametrize(
    "change", [{"closed": False}, {"seed": 1}, {"strategy": "auto"}, {"count": True, "strategy": "auto"}]
)
def test_a_row_never_answers_another_question(path, change):
    before = path.read_bytes()
    for resume in (False, True):
        with pytest.raises(tm.InputError, match="(answers another question|no header).*--afresh"):
            kept(path, resume=resume, **change)
    assert path.read_bytes() == before


def test_a_row_that_is_not_asked_for_is_not_lost(path):
    with pytest.raises(tm.InputError, match="its row for '?=3x3 is not asked for"):
        kept(path, {"last": "5x6"})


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


@pytest.mark.parametrize("suffix", FILES)
def test_a_huge_count_is_kept_whole_and_never_rounded(tmp_path, suffix):
    digest = f"q{'0' * 16}-000000"
    huge = Row("huge", status="counted", squares=9, count=7**6000, complete=True, digest=digest)
    rounded = replace(huge, model="rounded", count=123_456_789_012_345_000_000)

    def journal():
        batch = Batch(("huge", "rounded"), ("",), 1, 1, 1, counting=True)
        return Journal(batch, [tmp_path / f"a{suffix}"], FILES)

    written, read = journal(), journal()
    for row in (huge, rounded):
        written.experiment.rows.append(row)
        written.add(row, "")
    read.resume(True, False, lambda row: True)
    assert read.experiment.rows == ([huge, rounded] if suffix == ".jsonl" else [huge])


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize(
    ("name", "models", "options", "values"),
    [
        (
            "solved",
            ["3x3", "3x10", "4x4", "ring.txt", "turns.toml", "0x0"],
            {"strategy": "cpsat"},
            [None, None, None, None, 26],
        ),
        (
            "counted",
            ["3x4", "3x5", "5x5"],
            {"strategy": "auto", "count": True, "closed": False, "limit": 100},
            [8, 0, 100],
        ),
    ],
)
def test_a_stored_batch_is_resumed_whole(tmp_path, monkeypatch, suffix, name, models, options, values):
    stored = Path(__file__).with_name("stored")
    monkeypatch.chdir(shutil.copytree(stored, tmp_path / "stored"))
    result = kept(name + suffix, models, **options)
    assert [row.count if result.counting else row.objective for row in result.rows] == values
    assert all(tm.verify(answer).valid for answer in result.answers.values() if answer.tour)
    assert len(result.answers) == (5 if name + suffix == "solved.jsonl" else 0)
    assert Path(name + suffix).read_bytes() == (stored / (name + suffix)).read_bytes()
