"""A real Ray cluster, on loopback, whose workers can find none of the user's files."""

import secrets
import socket
from pathlib import Path

import pytest

from dreadfield.evaluation.running import cluster

FRAGILE = """
import os, pathlib, helper

doom = pathlib.Path("doom").resolve()

def player(battle):
    if doom.exists():
        doom.unlink(missing_ok=True)
        os.kill(os.getpid(), 9)
    return battle.legal_actions()[helper.PICK]
"""
SMALL = "--scenario terror-charge --games 8 --json"


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("node"))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())  # Or Ray would write one into the home folder.
        patch.setenv("GRPC_ENABLE_FORK_SUPPORT", "0")  # With it, the children of Ray's client server can die at birth.
        from ray._private.ray_constants import ENABLE_RAY_CLUSTER
        from ray.cluster_utils import Cluster

        assert not ENABLE_RAY_CLUSTER, "Ray was imported too early to be kept on loopback"
        # Even with no dashboard and no usage statistics, that process asks cloud metadata services where it is.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        head = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "ray_client_server_port": port, "no_monitor": True}
        running = Cluster(initialize_head=True, head_node_args=head | {"include_dashboard": False})
        try:
            assert running.address.startswith("127.0.0.1:")
            yield running.address, f"ray://127.0.0.1:{port}"
        finally:
            running.shutdown()


def test_a_laptop_sends_its_bot_by_content(addresses, run, write_module):
    write_module("helper", "PICK = -1")
    write_module("fragile", FRAGILE)
    line = f"match fragile:player random {SMALL}"
    code, out, error = run(f"{line} --ray {addresses[1]}")
    assert (code, out) == (0, run(line)[1]), error


def test_a_killed_worker_costs_nothing(addresses, run, write_module):
    write_module("helper", "PICK = -1")
    write_module("fragile", FRAGILE)
    expected = run(f"match fragile:player random {SMALL}")[1]
    Path("doom").touch()
    assert run(f"match fragile:player random {SMALL} --ray {addresses[0]}")[:2] == (0, expected)
    assert not Path("doom").exists()


def test_another_version_is_refused():
    assert "another version" in cluster._task_for("another digest")()
