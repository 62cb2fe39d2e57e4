"""Start the installed `dreadfield play` on a free loopback port, and fetch its page and a hint."""

import json
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
command = [Path(sys.executable).with_name("dreadfield"), "play", f"--port={port}", "--no-browser", "--save=game.json"]
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

with subprocess.Popen(command) as server:
    try:
        for _ in range(300):
            try:
                page = fetch(f"http://127.0.0.1:{port}/", timeout=120).read().decode()
                break
            except OSError:
                assert server.poll() is None, "the server stopped"
                time.sleep(1)
        assert "<svg" in page
        assert json.load(fetch(f"http://127.0.0.1:{port}/api/hint", timeout=120))["player"] == "champion"
    finally:
        server.terminate()
print("The installed wheel trains, plays the champion and serves the page.")
