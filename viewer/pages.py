"""The pages, each put together from the files in page/ as one document that asks for nothing else."""

import base64
import hashlib
import html
import json
import os
from pathlib import Path
from string import Template
from typing import Any

from dreadfield.engine import InputError

_FOLDER = Path(__file__).with_name("page")
_SHARED_SCRIPTS = (
    *("dom", "beats", "camera", "terrain", "figures", "labels", "spotlight", "table"),
    *("card", "crew", "score", "help", "commentary", "playback"),
)
_STYLES = ("page", "table", "panels", "coach", "phone", "review")


def play_page() -> str:
    return _page("Dreadfield", ("server", "orders", "play", "menu", "lesson"), None, "'self'")


def replay_page(replay: dict[str, Any]) -> str:
    return _page(f"{replay['scenario']}: a Dreadfield replay", ("address", "replay"), replay, "'none'")


def review_page(story: dict[str, Any], review: dict[str, Any] | None = None) -> str:
    """Without the review's findings, it asks its server for them."""
    scripts, title = ("server", "address", "graph", "findings", "review"), f"{story['scenario']}: a Dreadfield review"
    return _page(title, scripts, story | {"review": review}, "'none'" if review else "'self'")


def check_page_name(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):  # Above all, not over the replay itself.
        raise InputError(f"{path}: a browser will open the page only if its name ends in .html")


def _page(title: str, scripts: tuple[str, ...], data: object, may_connect_to: str) -> str:
    script = '"use strict";\n' + "".join(_read(f"{name}.js") for name in (*_SHARED_SCRIPTS, *scripts))
    style = "".join(_read(f"{name}.css") for name in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        f"connect-src {may_connect_to}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    # With no "<" in it, nothing in a user's names can close the element that holds the data.
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_read("page.html"))
    return page.substitute(title=html.escape(title), policy=policy, style=style, data=inert, script=script)


def _read(name: str) -> str:
    return next(_FOLDER.rglob(name)).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
