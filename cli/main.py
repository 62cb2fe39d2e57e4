"""The `dreadfield` command."""

import sys

import typer

from dreadfield.cli.commands import (
    benchmark,
    check,
    compare,
    match,
    play,
    replay,
    rules,
    speed,
    stress,
    study,
    sweep,
    tournament,
    train,
)
from dreadfield.cli.commands.compile import compile_all

app = typer.Typer(
    help="A tabletop skirmish wargame, with the AI that plays it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(play.play)
app.command()(replay.replay)
app.command()(train.train)
app.command()(match.match)
app.command()(tournament.tournament)
app.command()(benchmark.benchmark)
app.command()(study.study)
app.command()(stress.stress)
app.command()(sweep.sweep)
app.command()(compare.compare)
app.command()(rules.rules)
app.command()(check.check)
app.command()(speed.speed)
app.command("compile")(compile_all)


def main() -> None:
    """Bad input exits 2, with one line."""
    from dreadfield.engine.inputs.errors import InputError

    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False) or 0)
    except InputError as error:
        cause = str(error)
    except typer.TyperException as error:
        cause = error.format_message()
    print(f"dreadfield: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(2)
