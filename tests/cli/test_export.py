def test_it_writes_every_file(run, tmp_path):
    done = run("export", "3x4", "--open", "-o", "a.lp", "-o", "a.toml")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "Wrote a.lp\nWrote a.toml\n")
    assert "first_0_0" in (tmp_path / "a.lp").read_text()
    assert run("solve", "a.toml").returncode == 0


def test_it_writes_none_if_one_format_cannot_hold_a_rule(run, tmp_path):
    done = run("export", "6x6", "--symmetry", "half-turn", "-o", "a.cnf", "-o", "a.hcp")
    assert (done.returncode, ".hcp cannot hold symmetry" in done.stderr) == (2, True)
    assert not (tmp_path / "a.cnf").exists()


def test_it_needs_a_file(run):
    done = run("export", "6x6")
    assert (done.returncode, "--output" in done.stderr) == (2, True)
