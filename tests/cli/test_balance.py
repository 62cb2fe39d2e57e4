import csv
import json
from pathlib import Path

import pytest

from dreadfield.engine import load_scenario

FACTION = """\
faction = "{name}"  # as the players call it

[profiles.squad]
based_on = "trooper"
models = [3, 12]
points = {points}

[profiles.mob]
based_on = "conscript"
models = [3, 12]
points = {points}
"""


def test_two_factions_are_repriced_and_proved_and_the_originals_are_left(run):
    files = {"a.toml": FACTION.format(name="=<b>A", points=8), "b.toml": FACTION.format(name="B", points=13)}
    for name, text in files.items():
        Path(name).write_text(text)
    Path("table.toml").write_text(
        'turns = 3\ntable = [24, 24]\nred = [{profile = "officer"}]\nblue = [{profile = "officer"}]'
    )
    line = "balance a.toml b.toml --points 150 --scenario table.toml --anchor b.squad=10 --games 2000 --out ."
    code, out, err = run(f"{line} --workers 1 --json")
    assert (code, "the results go to repriced" in err) == (0, True), err
    report = json.loads(out)
    assert {name: Path(name).read_text() for name in files} == files
    assert report["games"] <= 2000
    (before,), (after,) = report["before"], report["after"]
    assert (before["a"], before["b"], before["low"] > 0.65) == ("=<b>A", "B", True)
    assert after["low"] < 0.55 < before["low"]
    assert after["high"] > 0.45
    fair = {(row["faction"], row["item"]): row["fair"] for row in report["prices"]}
    assert fair["=<b>A", "squad"] == fair["B", "squad"] == 10
    assert 4 < fair["=<b>A", "mob"] == fair["B", "mob"] < 9
    assert all(row["low"] <= row["fair"] <= row["high"] for row in report["prices"])
    profiles = load_scenario("repriced/scenario.toml").file.profiles
    assert [profile.points for profile in profiles.values()] == list(fair.values())
    assert "# as the players call it" in Path("repriced/a.toml").read_text()
    assert next(csv.DictReader(Path("repriced/prices.csv").read_text().splitlines()))["faction"] == "'=<b>A"
    assert "=<b>A" not in (page := Path("repriced/report.html").read_text("utf-8"))
    assert "=&lt;b&gt;A" in page


def test_a_pool_with_a_head_start_is_told_that_its_table_is_unfair(run):
    pool = '[{ profile = "trooper", models = [3, 9] }, { profile = "conscript", models = [3, 12] }]'
    table = "turns = 3\ntable = [24, 24]\nhead_start = 100\n"
    Path("tilted.toml").write_text(f"{table}[armies]\npoints = 120\nunits = 2\npool = {pool}")
    code, out, _ = run("balance tilted.toml --games 1500 --workers 1")
    assert (code, "An unfair table: The red seat scores" in out) == (0, True)
    assert Path("balance-report/tilted.toml").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tank-duel", "its units are listed"),
        ("skirmish --anchor troper", "--anchor: no army may field a unit 'troper'; did you mean 'trooper'"),
        ("skirmish --anchor trooper=lots", "is no price"),
        ("skirmish --anchor trooper=nan", "above 0"),
    ],
)
def test_bad_input_is_refused_before_any_game(run, line, cause):
    code, _, err = run(f"balance {line}")
    assert (code, cause in err, Path("balance-report").exists()) == (2, True, False)
