import csv
import json
from pathlib import Path

import pytest

from dreadfield.evaluation import versions
from dreadfield.viewer import Replay

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def result(run):
    def result(line):
        code, out, error = run(f"{line} --json")
        assert code == 0, error
        return json.loads(out)

    return result


def test_a_checksum_moves_only_with_its_version():
    """After a change to the rules, catalogue or bots, run `python -m dreadfield.evaluation.versions`."""
    assert {part: each["checksum"] for part, each in versions.recorded().items()} == versions.checksums()


def test_refreshing_raises_only_the_version_whose_checksum_moved():
    record = {part: {"version": 3, "checksum": "old"} for part in ("rules", "bots")}
    refreshed = versions.refreshed(record, {"rules": "new", "bots": "old"}, 1)
    assert refreshed == {"rules": {"version": 4, "checksum": "new"}, "bots": record["bots"]}


def test_a_tournament_ranks_the_bots_and_knows_their_habits(result, tmp_path):
    found = result("tournament random tactician rusher --games 100 --scenario mirror --scenario skirmish --out t")
    assert list(found["ratings"]) == ["tactician", "rusher", "random"]
    assert found["nash"]["tactician"] == pytest.approx(1)
    assert found["matrix"]["random"]["rusher"]["score"] == pytest.approx(
        1 - found["matrix"]["rusher"]["random"]["score"]
    )
    assert found["habits"]["rusher"]["charges"] > found["habits"]["random"]["charges"]
    assert found["habits"]["tactician"]["casts"] > found["habits"]["tactician"]["backfires"] > 0
    assert found["habits"]["rusher"]["casts"] == 0 < found["habits"]["rusher"]["cascades"]
    assert json.loads((tmp_path / "t/tournament.json").read_text()) == found
    assert len(list(csv.DictReader((tmp_path / "t/matrix.csv").read_text().splitlines()))) == 12


def test_a_match_stops_when_the_answer_is_clear_and_saves_replays(result, tmp_path):
    found = result("match tactician random --until-clear --replays games")
    assert (found["verdict"], found["games"]) == ("stronger", 32)
    assert Replay.load(tmp_path / "games/game-10.json").document["steps"]


def test_the_benchmark_is_stamped_and_its_interval_is_across_runs(result):
    one, two = result("benchmark tactician --games 20"), result("benchmark tactician rusher --games 20")
    assert (one["suite"], one["standard"], one["versions"]) == ("dreadfield-2", False, versions.stamp())
    assert (one["interval"], two["interval"]) == ("across games", "across runs")
    assert two["runs"][0]["score"] == one["score"]
    assert two["high"] - two["low"] > 2 * (one["high"] - one["low"])


def test_the_suite_is_frozen(result):
    """Raising a version calls for a new suite. Until it is released, `make playthroughs` rewrites its record."""
    stored, found = json.loads((SAMPLES.parent / "playthroughs/suite.json").read_text()), result("benchmark rusher")
    assert found["standard"]
    assert found | {"versions": None} == stored | {"versions": None}


def test_a_result_of_the_first_suite_reads_as_today_s_do_and_cannot_be_taken_for_one(result):
    old, new = json.loads((SAMPLES / "benchmark-1.json").read_text()), result("benchmark rusher --games 2")
    assert (old["kind"], old["format"]) == (new["kind"], new["format"])
    assert old.keys() <= new.keys()
    assert all(old[rows][0].keys() <= new[rows][0].keys() for rows in ("legs", "runs"))
    assert old["suite"] != new["suite"]


def test_under_other_versions_a_result_is_not_standard(result, monkeypatch):
    monkeypatch.setattr("dreadfield.evaluation.benchmark.GAMES", 2)
    assert result("benchmark rusher --games 2")["standard"]
    later = versions.recorded()
    later["rules"]["version"] += 1
    monkeypatch.setattr(versions, "recorded", lambda: later)
    assert not result("benchmark rusher --games 2")["standard"]


def test_the_benchmark_ends_at_an_illegal_action(run, tmp_path, monkeypatch):
    (tmp_path / "cheat.py").write_text("def player(battle):\n    return 9999\n")
    monkeypatch.syspath_prepend(tmp_path)
    code, out, error = run("benchmark cheat:player --games 2")
    assert (code, out) == (2, "")
    assert "9999" in error


def test_a_sweep_follows_the_profile_that_is_varied(result, tmp_path):
    found = result(f"sweep {SAMPLES / 'yard.toml'} --vary guard.points=14,6,14 --games 200 --out s")
    same, better, again = found["points"]
    assert found["measure"] == "score of the army with more guard"
    assert better["change_low"] > 0 == again["change"]
    assert again["score"] == same["score"]
    assert (tmp_path / "s/sweep.png").read_bytes().startswith(b"\x89PNG")


def test_compare_names_the_edit_and_what_it_changed(run, result, tmp_path):
    (tmp_path / "calm.toml").write_text(run("check panic-cascade --rule panic_at_fleeing_friends=false")[1])
    found = result("compare panic-cascade calm.toml --games 300 --out c")
    assert found["edits"] == [{"key": "rules.panic_at_fleeing_friends", "old": True, "new": False}]
    assert next(change for change in found["changes"] if change["measure"] == "PANIC-1 fired")["new"] == 0
    assert result("compare panic-cascade panic-cascade --games 100")["changes"] == []


@pytest.mark.parametrize(
    "line",
    [
        "tournament random holder --games 4",
        "benchmark random holder --games 2",
        "sweep terror-charge --vary terror=true,false --games 20",
        "compare terror-charge panic-cascade --games 20",
        "stress terror-charge --games 32",
    ],
)
def test_tables_for_people(run, line):
    code, out, _ = run(line)
    assert code == 0
    assert any(heading in out for heading in ("Score", "Change", "Effects are in wins"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tournament random", "2 to"),
        ("tournament random random", "twice"),
        ("benchmark rusher rusher", "twice"),
        ("sweep --vary terror_range=4", "2 to 50 values"),
        ("sweep --vary teror_range=4,8", "did you mean 'terror_range'"),
        ("stress --unit horor", "did you mean 'horror'"),
        ("stress --games 5", "--games"),
        ("stress --learn 0", "--learn"),
        ("stress --out taken", "cannot be written"),
        ("match random random --ray nowhere", "HOST:PORT"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, tmp_path, line, cause):
    (tmp_path / "taken").touch()
    code, out, error = run(line)
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error
