"""Writing a balance run's result as a page, JSON, CSV and lines for a terminal."""

from pathlib import Path

from dreadfield.engine.inputs.safekeeping import write_with_backup
from dreadfield.evaluation.balance.limits import BAND, TITLES
from dreadfield.evaluation.balance.trials import DRAWS
from dreadfield.evaluation.output.pages import templates
from dreadfield.evaluation.output.sheets import Json, write_csv, write_json

COLUMNS = ("faction", "item", "kind", "listed", "fair", "low", "high", "verdict")


def verdict_of(report: Json) -> tuple[str, str, str]:
    """A tone for the page, a headline, and sentences to follow it."""
    wrong = sum(row["verdict"].startswith("too") for row in report["prices"])
    changed = sum(row["fair"] != row["listed"] for row in report["prices"])
    prices = f"{changed or 'No'} price{'s' * (changed != 1)} changed"
    prices += f"; {wrong or 'none'} had been shown wrong." if wrong < changed else "."
    band, after = f"{0.5 - BAND:.0%} to {0.5 + BAND:.0%}", report["after"]
    if all(row["low"] >= 0.5 - BAND and row["high"] <= 0.5 + BAND for row in after):
        return "sound", f"Every matchup is within {band}", prices
    if any(row["high"] < 0.5 - BAND or row["low"] > 0.5 + BAND for row in after):
        return "faulty", f"A matchup is still outside {band}", prices
    if all(abs(row["score"] - 0.5) <= BAND for row in after):
        return "unsure", f"Every matchup scored within {band}", f"More games would make sure. {prices}"
    return "unsure", f"A matchup may still be outside {band}", f"More games would tell. {prices}"


def matchup_rows(report: Json) -> list[tuple[str, str, list[Json | None]]]:
    """Each pair, with its score before, after, with the other player and with built lists."""
    keys = ("before", "after", "with_other_player", "with_built_lists")
    tables = [{(row["a"], row["b"]): row for row in report[key]} for key in keys]
    return [(*pair, [table.get(pair) for table in tables]) for pair in tables[1]]


def save_report(report: Json, folder: Path) -> None:
    write_json(folder / "report.json", report)
    write_csv(folder / "prices.csv", report["prices"], COLUMNS)
    page = templates(Path(__file__).with_name("page")).get_template("report.html")
    text = page.render(report, verdict=verdict_of(report), matchups=matchup_rows(report), titles=TITLES, draws=DRAWS)
    write_with_backup(folder / "report.html", text.encode(errors="replace"))
