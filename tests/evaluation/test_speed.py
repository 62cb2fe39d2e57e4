"""What `dreadfield speed` measures and prints. How fast it is belongs to benchmarks/."""

import json
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from dreadfield.engine import InputError, load_scenario
from dreadfield.evaluation.speed import BatchedPlay, RandomPlay, checksum, measure, rate


def test_the_command_prints_its_keys_and_the_same_checksum_as_another_process():
    command = "from dreadfield.cli.main import main; main()"
    options = ["speed", "--json", "--no-train", "--seconds", "0.01", "--scenario", "raid", "--seed", "3"]
    printed = json.loads(subprocess.run([sys.executable, "-c", command, *options], capture_output=True).stdout)
    assert printed.pop("checksum") == checksum(load_scenario("raid"), 3)
    assert printed.pop("train_steps_per_s") is None
    assert set(printed) == {"env_steps_per_s", "single_steps_per_s", "bot_games_per_s"}
    assert min(printed.values()) > 0


def test_the_checksum_follows_the_seed_and_the_rules():
    scenario = load_scenario("terror-charge")
    assert len({checksum(scenario, 0), checksum(scenario, 1), checksum(scenario.changed({"terror_range": 2}), 0)}) == 3


def test_random_play_takes_every_legal_action_alike_and_no_other():
    masks = np.tile(np.array([0, 1, 0, 0, 1, 1, 0, 1], np.int8), (4000, 1))
    assert np.bincount(RandomPlay(0).actions(masks)) == pytest.approx(1000.0 * masks[0], rel=0.1)
    assert BatchedPlay(load_scenario("terror-charge"), 0, 5)() == 5


def test_a_rate_is_work_over_time():
    assert rate(lambda: 7, 30, count().__next__) == pytest.approx(7 * 9 / 10)


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), 1e9])
def test_a_senseless_time_is_refused(seconds):
    with pytest.raises(InputError, match="seconds"):
        measure(load_scenario("skirmish"), seconds=seconds)
