"""`dreadfield review`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from dreadfield.cli.options import AsJson, Port, scenario_from
from dreadfield.cli.printing import print_json, print_table

_MOST_LISTED = 5
_DECISIONS_A_LINE = 40


def review(
    file: Annotated[Path, typer.Argument(help="A replay, or the game that play keeps.")],
    scenario: Annotated[
        str | None, typer.Option(help="Its scenario's file, if the replay is too old to hold that.")
    ] = None,
    browser: Annotated[
        bool, typer.Option("--browser", help="Open it in your browser, where you can take over at any moment.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="Also write it as one HTML file that works offline.")] = None,
    port: Port = 0,
    as_json: AsJson = False,
) -> None:
    """Find each side's mistakes in a saved game, and tell luck from skill."""
    from dreadfield.engine import InputError
    from dreadfield.engine.inputs.safekeeping import write_with_backup
    from dreadfield.viewer import Replay
    from dreadfield.viewer.pages import check_page_name, review_page
    from dreadfield.viewer.review import Review

    if out:
        check_page_name(out)
    reviewed = Review(Replay.load(file), scenario_from(scenario, None) if scenario else None)
    try:
        count = len(reviewed.decisions)
    except InputError as error:
        raise InputError(f"{file}: {error}. `dreadfield replay` still shows it") from None
    if as_json or out or not browser:
        for _ in _with_progress(count):
            reviewed.advance()
        (print_json if as_json else _print_review)(reviewed.report())
    if out:
        write_with_backup(out, review_page(reviewed.replay.story, reviewed.report()))
        print(f"Wrote {out}.", file=sys.stderr)
    if browser:
        from dreadfield.viewer.http_api import play_app
        from dreadfield.viewer.review.routes import review_app
        from dreadfield.viewer.server import listen, serve

        with listen(port) as listener:
            serve(review_app(reviewed, play_app), listener, open_browser=True)
    elif not (as_json or out):
        print("Add --browser for the graph, and to take over at any moment.", file=sys.stderr)


def _with_progress(count: int) -> Iterator[int]:
    from rich.console import Console
    from rich.progress import track

    if (console := Console(stderr=True)).is_terminal:
        yield from track(range(count), f"Reviewing {count} decisions", console=console, transient=True)
        return
    for done in range(count):
        if done % _DECISIONS_A_LINE == 0:  # A log shows no bar.
            print(f"Reviewing decision {done + 1} of {count}.", file=sys.stderr, flush=True)
        yield done


def _print_review(report: dict[str, Any]) -> None:
    winner, chances = report["winner"], report["chances"]
    result = "unfinished" if not report["over"] else f"{winner} won" if winner else "a draw"
    print(f"{report['scenario']}: {result}. Red began with a {chances[0]:.0%} chance.")
    print(f"Red's chance to win: {_sparkline(chances)}")
    for side, lost in report["lost"].items():
        mistakes = [mistake for mistake in report["mistakes"] if mistake["side"] == side]
        luck = f"the dice {'gave it' if report['luck'][side] >= 0 else 'took'} {abs(report['luck'][side]):.0%}"
        print(f"\n{side.title()} ({report['players'][side]}) gave away {lost:.0%}, and {luck}.")
        if mistakes:
            print_table(["Turn", "Unit", "Played", "Better", "Cost"], map(_row, mistakes[:_MOST_LISTED]))
        else:
            print(" No one decision was clearly wrong.")
        if smaller := mistakes[_MOST_LISTED:]:
            print(f" And {len(smaller)} smaller.")
    if report["swings"]:
        print("\nThe rolls that mattered most:")
    for swing in report["swings"]:
        print(f" Turn {swing['turn']}, {swing['gain']:.0%} to {swing['side']}: {swing['text']}")


def _row(mistake: dict[str, Any]) -> list[object]:
    cost = f"{mistake['lost']:.0%} ± {mistake['high'] - mistake['lost']:.0%}"
    return [mistake["turn"], mistake["unit"] or "", mistake["played"]["label"], mistake["better"]["label"], cost]


def _sparkline(chances: list[float], width: int = 56) -> str:
    places = sorted({round(n * (len(chances) - 1) / (width - 1)) for n in range(width)})
    return "".join("▁▂▃▄▅▆▇█"[min(7, int(8 * chances[place]))] for place in places)
