"""Debian's Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import itertools
import json
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.getTree")["contexts"][0]["context"]

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def evaluate(self, expression):
        wrapped = f"(async () => JSON.stringify((await (\n{expression}\n)) ?? null))()"
        answer = self.call("script.evaluate", expression=wrapped, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def find(self, selector):
        """Wait for an element to show. Returns its text, and the place of its middle."""
        return self.evaluate(f"""new Promise(function look(found) {{
            const element = document.querySelector({json.dumps(selector)});
            if (!element?.checkVisibility() || document.getAnimations().length) return setTimeout(look, 50, found);
            const {{ x, y, width, height }} = element.getBoundingClientRect();
            found({{ text: element.textContent, x: Math.round(x + width / 2), y: Math.round(y + height / 2) }});
        }})""")

    def tap(self, selector):
        found = self.find(selector)
        steps = [{"type": "pointerMove", "x": found["x"], "y": found["y"]}]
        steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}, "actions": steps}
        self.call("input.performActions", context=self.context, actions=[finger])


@contextmanager
def firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
