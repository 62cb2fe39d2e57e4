"""A hook for MkDocs. Pages link to examples elsewhere in the repository, so the site gets a copy of each, as text."""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

_DOCS = Path(__file__).parent
_UPWARD_LINK = re.compile(r"(?<=\]\()\.\./[^)#]+")


def _copy_for(page: File, link: str) -> tuple[Path, str] | None:
    """The file that a link leads to and its place in the site, unless it is a part of the manual already."""
    target = (_DOCS / page.src_uri).parent.joinpath(link).resolve()
    return (
        None if target.is_relative_to(_DOCS) else (target, f"source/{target.relative_to(_DOCS.parent).as_posix()}.txt")
    )


def on_files(files: Files, config: MkDocsConfig) -> Files:
    links = [(page, link) for page in files.documentation_pages() for link in _UPWARD_LINK.findall(page.content_string)]
    for target, place in {copy for page, link in links if (copy := _copy_for(page, link))}:
        files.append(File.generated(config, place, content=target.read_bytes()))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    def relinked(link: re.Match[str]) -> str:
        copy = _copy_for(page.file, link[0])
        return Path(os.path.relpath(copy[1], Path(page.file.src_uri).parent)).as_posix() if copy else link[0]

    return _UPWARD_LINK.sub(relinked, markdown)
