"""What the reports' pages share: their style sheet, and the ways in which they write numbers."""

from pathlib import Path

import jinja2


def templates(folder: Path) -> jinja2.Environment:
    """Those of a report's own folder. Every value is escaped."""
    loader = jinja2.FileSystemLoader([folder, Path(__file__).with_name("page")])
    pages = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}".replace("-", "−")
    pages.filters["wins"] = lambda effect: f"{round(100 * effect, 1) + 0.0:+.1f}".replace("-", "−")
    pages.filters["price"] = lambda points: f"{round(points, 2):g}"
    pages.filters["along"] = lambda value, least, most: f"{100 * min(1, max(0, (value - least) / (most - least))):.1f}%"
    return pages
