"""Every figure that has a speed target, in one run on one core, beside OpenSpiel's chess and another checkout.

    python benchmarks/targets.py --python /tmp/peers/bin/python --against ../old/.venv/bin/python

It takes about two minutes. peers.py says how to install OpenSpiel; `--only tactician` takes some rows alone.
`--compile` also times all compiling from an empty cache, which needs two idle cores for some minutes.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import peers
from race import WINDOWS, race

WORKLOADS = str(Path(__file__).with_name("workloads.py"))
FIRST_STEP = """
import gymnasium
env = gymnasium.make("dreadfield.envs:Dreadfield-v0")
env.reset(seed=0)
env.step(0)
"""
COMPILE_ALL = """
import importlib, importlib.util, os, pathlib, re, sys
if importlib.util.find_spec("dreadfield.cli.precompile"):
    from dreadfield.cli.main import main
    sys.argv[1:] = ["compile", "--workers", "2"]
    sys.exit(main())
# The first release has no such command, so two processes take its kernels from either end.
root, kernels = pathlib.Path(importlib.util.find_spec("dreadfield.cli").origin).parents[1], []
child = os.fork()
for package in ("engine", "envs", "agents", "viewer", "evaluation", "training"):
    for file in sorted((root / package).rglob("*.py")):
        module = ".".join(("dreadfield", *file.relative_to(root).with_suffix("").parts))
        kernels += [(module, name) for name in re.findall(r"^@\\w*kernel\\ndef (\\w+)", file.read_text(), re.M)]
for module, name in kernels if child else kernels[::-1]:
    getattr(importlib.import_module(module), name).compiled
if child:
    sys.exit(os.wait()[1])
"""


class Row(NamedTuple):
    label: str
    beside: str | None = None
    """The row by whose rate its own is divided."""
    target: str = ""


ROWS = {
    peers.CHESS: Row("OpenSpiel's chess, with observations"),
    "alone lean": Row('`opponent=None`, `"lean"`', peers.CHESS, "3 × chess"),
    "alone full": Row('`opponent=None`, `"full"`', peers.CHESS, "1.2 × chess"),
    peers.BARE_CHESS: Row("OpenSpiel's chess, `legal_actions` and `apply_action`"),
    "indices": Row("`legal_indices` and `apply(log=False)`", peers.BARE_CHESS, "100,000"),
    "actions": Row("`legal_actions` and `apply`", None, "10 × the first release"),
    "words": Row("The same, reading each event's `text`"),
    "v0": Row('`Dreadfield-v0` against `"random"`, the learner\'s steps'),
    "random lean": Row('`"lean"` against `"random"`'),
    "policy lean": Row('`"lean"` against a `Policy`, less its own time', "random lean", '0.67 × `"random"`'),
    "random full": Row('`"full"` against `"random"`'),
    "policy full": Row('`"full"` against a `Policy`, less its own time', "random full", '0.67 × `"random"`'),
    "tactician": Row("Whole games of `tactician`", None, "2 × the first release"),
    "tactician 8": Row("The same at 8 units a side", "tactician 32", "at most 16 × that at 32"),
    "tactician 32": Row("The same at 32"),
}


def rates_table(options):
    scripts = {python: (WORKLOADS, _output(python, WORKLOADS).splitlines()) for python in _checkouts(options)}
    entrants, rows = [], {name: row for name, row in ROWS.items() if re.search(options.only, name)}
    for name in rows:
        if name in (peers.CHESS, peers.BARE_CHESS):
            entrants += [(options.python, peers.__file__, name)] if options.python else []
        else:
            entrants += [(python, script, name) for python, (script, names) in scripts.items() if name in names]
    if not entrants:
        return ""
    ours, theirs = {}, {}
    for (python, script, name), rate in race(entrants, options.seconds).items():
        (theirs if (python, script) == (options.against, WORKLOADS) else ours)[name] = rate
    lines = [["Measure", "A second", "Ratio", "Target", "The other checkout", "Times as fast"]]
    for name, rate in ours.items():
        label, beside, target = rows[name]
        other = f"{theirs[name]:,.0f}" if name in theirs else ""
        lines += [
            [label, f"{rate:,.0f}", _ratio(rate, ours.get(beside)), target, other, _ratio(rate, theirs.get(name))]
        ]
    return _markdown([line if options.against else line[:4] for line in lines])


def start_table(options):
    """Warm starts. An installed package comes with its bytecode; a checkout lacks it if Python may write none."""
    with tempfile.TemporaryDirectory() as bytecode:
        installed = {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        starts = {"with bytecode, as installed": installed, "in this shell": {}}
        times = {(start, python): [] for start in starts for python in _checkouts(options)}
        for _ in range(1 + WINDOWS):
            for (start, python), taken in times.items():
                taken.append(_seconds(python, FIRST_STEP, starts[start])[1])
    rows = {start: [statistics.median(times[start, each][1:]) for each in _checkouts(options)] for start in starts}
    return _times_table({f"CPU time from starting Python to the first step, {start}": rows[start] for start in starts})


def compile_table(options):
    times = []
    for python in _checkouts(options):
        with tempfile.TemporaryDirectory() as empty:
            times.append(_seconds(python, COMPILE_ALL, {"DREADFIELD_CACHE": empty}))
    labels = "All compiling from an empty cache, on two cores", "Its CPU time"
    return _times_table(dict(zip(labels, zip(*times, strict=True), strict=True)))


def _checkouts(options):
    return [sys.executable, options.against] if options.against else [sys.executable]


def _output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def _seconds(python, code, environment):
    """By the wall clock, and of CPU time."""

    def clocks():
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = clocks()
    subprocess.run([python, "-c", code], env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)
    return [end - start for start, end in zip(before, clocks(), strict=True)]


def _ratio(figure, other):
    return f"{figure / other:.2f}" if other else ""


def _times_table(rows):
    lines = [["Measure", "Seconds", "The other checkout", "Ratio"]]
    for label, (ours, *theirs) in rows.items():
        lines += [[label, f"{ours:.2f}", *(text for other in theirs for text in (f"{other:.2f}", _ratio(ours, other)))]]
    return _markdown([line[: len(lines[-1])] for line in lines])


def _markdown(lines):
    rule = "|---|" + "--:|" * (len(lines[0]) - 1)
    head, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([head, rule, *body])


def tables(options):
    """Each with the name of its section in docs/speed.md."""
    yield "targets", rates_table(options)
    if re.search(options.only, "start"):
        yield "start", start_table(options)
    if options.compile:
        yield "compile", compile_table(options)


def add_options(parser):
    parser.add_argument("--python", help="an interpreter that has the peers; without it they are left out")
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of another checkout, to compare with")
    parser.add_argument("--compile", action="store_true", help="time all compiling too")
    parser.add_argument("--seconds", type=float, default=0.5, help="CPU time for each window")
    parser.add_argument("--only", default="", metavar="REGEX", help=f"of these rows: {'; '.join(ROWS)}; start")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_options(parser)
    for _, text in tables(parser.parse_args()):
        print(text, end="\n\n", flush=True)
