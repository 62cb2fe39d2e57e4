"""`dreadfield play`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    Browser,
    Port,
    RuleChanges,
    ScenarioName,
    Think,
    scenario_from,
)


def play(
    scenario: ScenarioName = "skirmish",
    opponent: Annotated[str, typer.Option(help="easy, normal, hard, champion, master, or any player.")] = "normal",
    side: Annotated[str, typer.Option(help="Your side: red or blue.")] = "red",
    seed: Annotated[
        int | None, typer.Option(help="The same seed deals the same battle. By default, a new one.")
    ] = None,
    rule: RuleChanges = None,
    hints: Annotated[str, typer.Option(help="The player that gives hints.")] = "champion",
    save: Annotated[Path | None, typer.Option(help="Keep the game in this file, and resume it if it exists.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Start afresh. The saved game is backed up.")] = False,
    lesson: Annotated[
        str | None, typer.Option(help="Open a lesson: first-battle, terror, panic, psionics or tank.")
    ] = None,
    port: Port = 8765,
    browser: Browser = True,
    think: Think = None,
) -> None:
    """Play against the AI in your browser. The same command resumes the game."""
    from dreadfield.agents import load_player
    from dreadfield.engine import Battle
    from dreadfield.engine.scenario.loading import titled
    from dreadfield.viewer.game import Game, set_aside, sole_use_of, unfinished_beside, usual_file
    from dreadfield.viewer.http_api import play_app
    from dreadfield.viewer.lessons import load_lesson
    from dreadfield.viewer.server import listen, serve

    if lesson is not None:
        load_lesson(lesson)
    with listen(port) as listener:
        loaded, rival = scenario_from(scenario, rule), load_player(opponent, seed=seed, think=think)
        battle = Battle(titled(loaded, scenario), seed)
        # Through any link, so that one file has one lock, and saving does not replace the link.
        path = Path(os.path.realpath(save or usual_file(loaded, opponent, side, seed)))
        with sole_use_of(path):
            game, resumed = Game.open(path, battle, side, rival, afresh=new, think=think)
            if new and (backup := set_aside(path)):
                print(f"The old game is backed up as {backup}, which --save resumes.", file=sys.stderr)
            alike = (unfinished_beside(path, each, side, rival) for each in dict.fromkeys((battle.scenario, loaded)))
            if not (save or resumed or new) and (other := next(filter(None, alike), None)):
                print(f"An unfinished game like this one is in {other}, which --save resumes.", file=sys.stderr)
            app = play_app(game, path, hints, think)
            news = f"Resuming {path}; --new starts afresh." if resumed else f"The game is kept in {path}."
            print(news, file=sys.stderr)
            if not (resumed or lesson):
                print("New to it? Press Learn on the page, or add --lesson first-battle.", file=sys.stderr)
            serve(app, listener, browser, f"lessons/{lesson}/" if lesson else "")
