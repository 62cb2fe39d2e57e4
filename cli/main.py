"""The `dreadfield` command. Each subcommand imports what it needs when it runs, so that all start quickly."""

import sys

import typer

from dreadfield.cli import designing, inspecting, matches, speed, studying, training, viewing

app = typer.Typer(
    help="A tabletop skirmish wargame, with the AI that plays it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(viewing.play)
app.command()(viewing.replay)
app.command()(training.train)
app.command()(matches.match)
app.command()(matches.tournament)
app.command()(matches.benchmark)
app.command()(studying.study)
app.command()(designing.stress)
app.command()(designing.sweep)
app.command()(designing.compare)
app.command()(inspecting.rules)
app.command()(inspecting.check)
app.command()(speed.speed)


def main() -> None:
    """Bad input exits 2, with one line."""
    from dreadfield.engine.errors import InputError

    try:
        sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False) or 0)
    except InputError as error:
        cause = str(error)
    except typer.TyperException as error:
        cause = error.format_message()
    print(f"dreadfield: {' '.join(cause.splitlines())}", file=sys.stderr)
    sys.exit(2)
