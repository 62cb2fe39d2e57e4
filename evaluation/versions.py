"""The versions of the rules, the catalogue and the bots, each tied to a checksum.

After a change that moves a checksum, `python -m dreadfield.evaluation.versions` raises that version.
"""

import argparse
import hashlib
import json
from importlib import metadata
from pathlib import Path
from typing import Any

from dreadfield.agents.loading import BOTS
from dreadfield.engine import load_scenario
from dreadfield.engine.inputs.files import write_whole
from dreadfield.engine.scenario.catalogue import SCENARIO_FILES, catalogue
from dreadfield.evaluation.matches import seeds_for
from dreadfield.evaluation.running.contenders import NOISY, STRANGER, Contender
from dreadfield.evaluation.running.jobs import Census

_RECORD = Path(__file__).with_name("versions.json")
_YARDSTICK = Path(__file__).with_name("yardstick.json")
"""A skirmish that owes nothing to the catalogue, so that a new price leaves the other checksums alone."""


def recorded() -> dict[str, dict[str, Any]]:
    record: dict[str, dict[str, Any]] = json.loads(_RECORD.read_text("utf-8"))
    return record


def stamp() -> dict[str, Any]:
    """Results may be compared when the versions of the rules, catalogue and bots agree."""
    return {"dreadfield": metadata.version("dreadfield")} | {part: each["version"] for part, each in recorded().items()}


def checksums() -> dict[str, str]:
    scenarios = [load_scenario(name).file for name in SCENARIO_FILES]
    tables = [
        file.model_dump(mode="json", exclude_defaults=True, exclude={"description"})
        for file in (catalogue(), *scenarios)
    ]
    return {
        "rules": _digest(_games("random", 600)),
        "catalogue": _digest(tables),
        "bots": _digest([_games(bot, 100) for bot in (*BOTS, NOISY, STRANGER)]),
    }


def _games(bot: str, games: int) -> list[Any]:
    job = Census(load_scenario(_YARDSTICK), Contender(bot), Contender(bot), seeds_for(2 * games, 0), paired=False)
    return [
        [tally[name].tolist() for name in ("score", "points", "decisions")] for tally in map(Census.run, job.parts())
    ]


def _digest(facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def refreshed(record: dict[str, dict[str, Any]], sums: dict[str, str], step: int) -> dict[str, dict[str, Any]]:
    return {
        part: {"version": old["version"] + step * (old["checksum"] != sums[part]), "checksum": sums[part]}
        for part, old in record.items()
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unreleased", action="store_true", help="keep the numbers, as no release has had them")
    text = json.dumps(refreshed(recorded(), checksums(), 0 if parser.parse_args().unreleased else 1), indent=2)
    write_whole(_RECORD, text + "\n")
    print(text)
