"""`dreadfield serve`."""

import gc
import sys
from typing import Annotated

import typer

from dreadfield.cli.options import Think

_OBJECTS_A_SWEEP = 100_000
"""A request makes some ten thousand, and frees them itself."""


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8766,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback lets other computers in, with no password.")
    ] = "127.0.0.1",
    think: Think = None,
) -> None:
    """Answer other programs' requests for moves, over HTTP. It keeps no game."""
    from dreadfield.viewer.move_api import move_app, warm_up
    from dreadfield.viewer.server import address_of, is_loopback, listen, run

    with listen(port, host) as listener:
        warm_up()
        gc.freeze()  # Or every few moves the collector would walk through all that has been imported.
        gc.set_threshold(_OBJECTS_A_SWEEP)
        address = address_of(listener)
        print(
            f"Serving at {address}, as {address}openapi.json describes. Ctrl+C stops it.", file=sys.stderr, flush=True
        )
        run(move_app(any_host=not is_loopback(listener), think=think), listener)
