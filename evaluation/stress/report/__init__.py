"""Writing a stress test's result as a page, JSON and CSV."""

from collections.abc import Iterator
from pathlib import Path

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.output.pages import templates
from dreadfield.evaluation.output.sheets import Json, player_in, write_csv, write_json
from dreadfield.evaluation.stress.claims import TITLES

_COLUMNS = ("kind", "subject", "effect", "low", "high", "bar", "games", "sentence")
_OF_PRICES = ("points", "fair_points")


def cause_of(finding: Json) -> str:
    """One sentence, or nothing if no cause was sought."""
    if not finding["causes"]:
        return ""
    if sure := [cause for cause in finding["causes"] if cause["low"] > 0]:
        share = sure[0]["share"]
        return f"With {sure[0]['with']}, {'all' if share >= 1 else f'{share:.0%}'} of the effect goes."
    return "No rule that was switched off explains it."


def summary(report: Json) -> Iterator[str]:
    """The verdict and the findings, as lines for a terminal."""
    games = f"{report['games']:,} games of {player_in(report)}"
    yield f"{report['verdict']} ({games}). Effects are in wins in 100 games: +5 turns 50% into 55%."
    for row in report["findings"]:
        if row["kind"] != "dead-option":
            interval = f"Effect {100 * row['effect']:+.1f} ({100 * row['low']:+.1f} to {100 * row['high']:+.1f})."
            yield f"- {TITLES[row['kind']]}: {row['sentence']} {interval} {cause_of(row)}".strip()
            yield from (f"  Not tried with {suspect['with']}: {suspect['why']}." for suspect in row["skipped"])
    if red := report["red_at_fair_prices"]:
        prices = ", ".join(f"{row['unit']} {row['fair']['points']:g}" for row in report["prices"] if row["fair"])
        score, low, high = (100 * (0.5 + red[key]) for key in ("effect", "low", "high"))
        yield f"Fair prices, to be changed together: {prices}. Red then scores {score:.1f}% ({low:.1f} to {high:.1f})."
    if dead := [row["subject"] for row in report["findings"] if row["kind"] == "dead-option"]:
        yield f"Options that do not pay: {', '.join(dead)}."
    if unsettled := [row["subject"] for row in report["unsettled"]]:
        yield f"Unsettled: {'; '.join(unsettled)}."
    yield from report["notes"]
    sizes = "; ".join(f"{TITLES[kind].lower()}, {100 * size:.0f}" for kind, size in report["smallest_visible"].items())
    yield f"The smallest effect that it would have found four times in five: {sizes}."


def page(report: Json) -> str:
    """It has no script and asks for nothing else."""
    pages = templates(Path(__file__).with_name("page"))
    return pages.get_template("report.html").render(report, cause_of=cause_of, titles=TITLES)


def save_report(report: Json, folder: Path) -> None:
    write_json(folder / "report.json", report)
    rows = [dict.fromkeys(_OF_PRICES, "") | finding | {"cause": cause_of(finding)} for finding in report["findings"]]
    write_csv(folder / "findings.csv", rows, (*_COLUMNS, "cause", *_OF_PRICES))
    write_with_backup(folder / "report.html", page(report).encode(errors="replace"))
