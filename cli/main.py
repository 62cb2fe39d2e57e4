"""The `dreadfield` command."""

import atexit
import os
import sys
import threading
from typing import Any

import typer
from typer.core import TyperGroup

from dreadfield.cli.commands import (
    balance,
    benchmark,
    check,
    compare,
    match,
    new,
    odds,
    play,
    replay,
    review,
    roster,
    rules,
    serve,
    speed,
    stress,
    study,
    sweep,
    tournament,
    train,
)
from dreadfield.cli.commands.compile import compile_all
from dreadfield.cli.printing import print_any_text


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Further out, Typer would swallow Ctrl-C, and a player's EOFError."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interruption:
            print("Interrupted.", *getattr(interruption, "__notes__", ()), file=sys.stderr)
            raise
        except Exception as error:
            from dreadfield.agents.guard import explained

            raise explained(error) from error.__cause__


app = typer.Typer(
    cls=_Commands,
    help="A tabletop skirmish wargame, with the AI that plays it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(play.play)
app.command()(replay.replay)
app.command()(review.review)
app.command()(serve.serve)
app.command()(train.train)
app.command()(match.match)
app.command()(tournament.tournament)
app.command()(benchmark.benchmark)
app.command()(study.study)
app.command()(stress.stress)
app.command()(balance.balance)
app.command()(sweep.sweep)
app.command()(compare.compare)
app.command()(odds.odds)
app.command()(rules.rules)
app.command()(new.new)
app.command()(check.check)
app.command()(roster.roster)
app.command()(speed.speed)
app.command("compile")(compile_all)


def main() -> None:
    """Bad input exits 2, with one line, and below it the frames of a user's player that failed. Ctrl-C exits 130."""
    from dreadfield.engine.inputs.errors import InputError

    print_any_text()
    try:
        code = app(sys.argv[1:] or ["--help"], standalone_mode=False) or 0
    except (InputError, typer.TyperException) as error:
        code, cause = 2, str(error) if isinstance(error, InputError) else error.format_message()
        print(
            f"dreadfield: {' '.join(cause.splitlines())}",
            getattr(error, "frames", ""),
            sep="\n",
            end="",
            file=sys.stderr,
        )
    if code:
        atexit.register(_leave_players_behind, code)
    sys.exit(code)


def _leave_players_behind(code: int) -> None:
    """Python's own shutdown can crash a thread that is still in a kernel or in torch."""
    guard = sys.modules.get("dreadfield.agents.guard")
    if guard and any(thread.name == guard.THREAD_NAME for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
