"""Follow each tutorial in an empty folder, with the Dreadfield that this Python has. `--full` cuts nothing short."""

import json
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

TUTORIALS = Path(__file__).parents[1] / "docs" / "tutorials"
PROGRAMS = {"python": sys.executable, "dreadfield": str(Path(sys.executable).with_name("dreadfield"))}
SHORTER = {
    "opponent.md": {
        "--minutes 5": "--steps 8192 --games 2",
        "runs/ford tactician --scenario ford.toml --games 400": "runs/ford tactician --scenario ford.toml --games 8",
    },
    "factions.md": {"--out priced": "--games 3000 --out priced", "--out report": "--games 32 --out report"},
    "network.md": {"range(3000)": "range(60)", "--out result": "--games 20 --out result"},
}
RESULTS = {
    "opponent.md": "runs/ford/agent.json",
    "factions.md": "priced/prices.csv",
    "network.md": "result/benchmark.json",
}


def visit(command: list[str], folder: Path) -> None:
    """Start `play` on a free loopback port, and fetch its page and a hint."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen([*command, f"--port={port}", "--no-browser", "--save=game.json"], cwd=folder) as server:
        try:
            for _ in range(600):
                try:
                    page = fetch(f"http://127.0.0.1:{port}/", timeout=120).read().decode()
                    break
                except OSError:
                    assert server.poll() is None, "the server stopped"
                    time.sleep(0.5)
            assert "<svg" in page
            assert json.load(fetch(f"http://127.0.0.1:{port}/api/hint", timeout=120))["player"] == "champion"
        finally:
            server.terminate()


def follow(text: str, folder: Path) -> None:
    """A block with a title is a file, or the end of one. Any other is commands."""
    for name, block in re.findall(r'```\w+(?: title="(?:the end of )?(.+?)")?\n(.*?)```', text, re.S):
        if name:
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(f"\n{block}")
            continue
        for line in block.splitlines():
            print(f"$ {line}", flush=True)
            program, *arguments = shlex.split(line)
            if arguments[0] == "play":
                visit([PROGRAMS[program], *arguments], folder)
            else:
                subprocess.run([PROGRAMS[program], *arguments], cwd=folder, check=True)


for tutorial in sorted(TUTORIALS.glob("*.md")):
    text = tutorial.read_text("utf-8")
    for long, short in {} if "--full" in sys.argv else SHORTER[tutorial.name].items():
        assert long in text, f"{tutorial.name} no longer has {long!r}"
        text = text.replace(long, short)
    with tempfile.TemporaryDirectory() as scratch:
        follow(text, Path(scratch))
        assert Path(scratch, RESULTS[tutorial.name]).exists()
