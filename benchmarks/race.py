"""Timing workloads in turn on one core, each in the interpreter that can run it. Linux only, since it pins them.

A workload is a function that sets something up and returns a `play`, which does a little and says how much that was.
Entrants take turns, a window each, so that all meet the same load.
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cache

WINDOWS = 5


def serve(workloads):
    """For each line of a workload's name and seconds, play that long and answer with the work done a CPU-second."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # JaxMARL chats as it is imported.

    @cache
    def ready(name):
        play = workloads[name]()
        play()
        return play

    for line in sys.stdin:
        name, seconds = line.rsplit(maxsplit=1)
        play = ready(name)
        clock = getattr(play, "clock", time.process_time)  # A workload may leave a part of its time out.
        done, start = 0, clock()
        while (spent := clock() - start) < float(seconds) or not done:
            done += play()
        print(done / spent, file=answers, flush=True)


def race(entrants, seconds):
    """The median rate of each entrant: a Python, a script that `serve`s when given `--serve`, and a workload."""
    rates = {entrant: [] for entrant in entrants}
    with ExitStack() as running:
        runners = {where: running.enter_context(_runner(*where)) for where in dict.fromkeys(each[:2] for each in rates)}
        for _ in range(1 + WINDOWS):
            for (python, script, name), windows in rates.items():
                print(name, seconds, file=runners[python, script].stdin, flush=True)
                if not (answer := runners[python, script].stdout.readline()):
                    sys.exit(f"{name} did not run; is it installed for {python}?")
                windows.append(float(answer))
    # In the first window, games that began in step drift apart.
    return {entrant: statistics.median(windows[1:]) for entrant, windows in rates.items()}


def _runner(python, script):
    runner = subprocess.Popen([python, script, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    os.sched_setaffinity(runner.pid, {min(os.sched_getaffinity(0))})
    return runner
