"""`dreadfield replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from dreadfield.cli.options import (
    Browser,
    Port,
)


def replay(
    file: Annotated[Path, typer.Argument(help="A replay from play, match or stress, or the game that play keeps.")],
    out: Annotated[Path | None, typer.Option(help="Write one HTML file that works offline, and stop.")] = None,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Step through a saved game in your browser, or export it as a web page."""
    from dreadfield.viewer import Replay

    game = Replay.load(file)
    if out:
        game.export(out)
        print(f"Wrote {out}.", file=sys.stderr)
        return
    from dreadfield.viewer.coaching import replay_app
    from dreadfield.viewer.http_api import play_app
    from dreadfield.viewer.server import listen, serve

    with listen(port) as listener:
        serve(replay_app(game, play_app), listener, browser)
