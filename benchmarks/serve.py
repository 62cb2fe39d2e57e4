"""`dreadfield serve` on loopback: the time of a move alone, and with many games at once.

    python benchmarks/serve.py [--games 50] [--pause 1] [--scenario skirmish] [--player tactician]

Every game is played whole, a request for each decision, over a connection of its own. The many games are played twice:
with a pause before each move, as people play, and with none. Needs Linux, for the server's processor time.
"""

import argparse
import http.client
import json
import math
import os
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from dreadfield.agents import load_player
from dreadfield.engine import Battle

ALONE = 3


def play(port, scenario, player, seed, pause=0, moves=math.inf):
    """The seconds from sending each move to having all its answer."""
    connection, waits = http.client.HTTPConnection("127.0.0.1", port), []

    def post(route, **body):
        text, start = json.dumps(body).encode(), time.perf_counter()
        connection.request("POST", f"/api/{route}", text, {"Content-Type": "application/json"})
        response = connection.getresponse()
        raw = response.read()
        waits.append(time.perf_counter() - start)
        assert response.status == 200, raw
        return json.loads(raw)

    game = post("new", scenario=scenario, seed=seed)
    pauses = random.Random(seed)
    while not game["over"] and len(waits) <= moves:
        time.sleep(pauses.uniform(0, 2 * pause))
        game = post("move", battle=game["battle"], player=player)
    connection.close()
    return waits[1:]


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def own_seconds(scenario, name):
    """What the player itself takes over a move."""
    player, battle, times = load_player(name, 0), Battle(scenario, 0), []
    player.choose(battle)
    while not battle.over:
        start = time.process_time()
        action = player.choose(battle)
        times.append(time.process_time() - start)
        battle.apply(action)
    return np.mean(times)


def main(options):
    command = [sys.executable, "-c", "from dreadfield.cli.main import main; main()", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(int(found[1]) for line in server.stderr if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))
            play(port, options.scenario, options.player, 0, moves=options.moves)
            print(f"The player's own time: {1000 * own_seconds(options.scenario, options.player):.1f} ms a move\n")
            print("| Games at once | Mean pause, s | Moves | Median, ms | 95th percentile, ms ", end="")
            print("| Server CPU, ms a move | Moves a second |\n|--:|--:|--:|--:|--:|--:|--:|")
            for at_once, pause in ((1, 0), (options.games, options.pause), (options.games, 0)):
                start, used = time.perf_counter(), processor_seconds(server.pid)
                with ThreadPoolExecutor(at_once) as pool:
                    game = partial(play, port, options.scenario, options.player, pause=pause, moves=options.moves)
                    played = pool.map(game, range(max(ALONE, at_once)))
                    waits = 1000 * np.concatenate(list(played))
                each = 1000 * (processor_seconds(server.pid) - used) / len(waits)
                rate, (median, slow) = len(waits) / (time.perf_counter() - start), np.percentile(waits, [50, 95])
                print(
                    f"| {at_once} | {pause:g} | {len(waits):,} | {median:.1f} | {slow:.1f} | {each:.1f} | {rate:.0f} |"
                )
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--pause", type=float, default=1, help="mean seconds between a game's moves")
    parser.add_argument("--moves", type=int, default=math.inf, help="stop each game after so many")
    parser.add_argument("--scenario", default="skirmish")
    parser.add_argument("--player", default="tactician")
    main(parser.parse_args())
