"""How time and memory grow with the batch, the threads and the armies.

    python benchmarks/scaling.py

Each row runs in a process of its own, so that its peak memory is its own. Threads need idle cores to show.
"""

import hashlib
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from dreadfield.engine import load_scenario
from dreadfield.evaluation.speed import BATCH, BatchedPlay, bot_games, rate

SECONDS = 0.9
BATCHES = (1, 16, 64, 256, 1024, 4096)
ARMIES = (4, 8, 16, 32)
WARM_UP = 100
"""Steps before timing. Games begin in step, and this lets them drift into every phase."""


def with_armies_of(units):
    """`skirmish` with exactly so many units a side, and points and table to match."""
    document = load_scenario("skirmish").resolved()
    document["armies"] |= {"units": units, "points": 100 * units}
    document["table"] = [round(inches * max(1, units / 8) ** 0.5) for inches in document["table"]]
    return load_scenario(document)


def run(count, threads=1, units=None, clock=time.process_time):
    scenario = with_armies_of(units) if units else load_scenario("skirmish")
    play, digest = BatchedPlay(scenario, 0, count, threads), hashlib.sha256()
    for _ in range(WARM_UP):
        play()
    play.add_to(digest)
    return {
        "steps": rate(play, SECONDS, clock),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "games": rate(bot_games(scenario, 0), SECONDS / 2) if units else None,
        "checksum": digest.hexdigest()[:8],
        "columns": play.observations.shape[1],
        "actions": play.masks.shape[1],
    }


def apart(*args, **kwargs):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        return process.submit(run, *args, **kwargs).result()


def by_batch():
    yield "| Environments | Steps/s | Peak MB |\n|--:|--:|--:|"
    for count in BATCHES:
        yield "| {:,} | {steps:,.0f} | {megabytes:.0f} |".format(count, **apart(count))


def by_threads():
    yield f"| Threads, at {BATCHES[-1]:,} environments | Steps/s by the wall clock | Ratio | Checksum |"
    yield "|--:|--:|--:|---|"
    rows = {threads: apart(BATCHES[-1], threads, clock=time.perf_counter) for threads in (1, 2)}
    for threads, row in rows.items():
        yield f"| {threads} | {row['steps']:,.0f} | {row['steps'] / rows[1]['steps']:.2f} | `{row['checksum']}` |"


def by_armies():
    yield f"| Units a side | Observation | Actions | Steps/s at {BATCH} | `tactician` games/s | Peak MB |"
    yield "|--:|--:|--:|--:|--:|--:|"
    for units in ARMIES:
        row = "| {} | {columns:,} | {actions} | {steps:,.0f} | {games:,.0f} | {megabytes:.0f} |"
        yield row.format(units, **apart(BATCH, units=units))


def tables():
    return ["\n".join(rows()) for rows in (by_batch, by_threads, by_armies)]


if __name__ == "__main__":
    print(*tables(), sep="\n\n")
