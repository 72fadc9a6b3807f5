"""The HTML page about a model and a table."""

import html
import pathlib
from dataclasses import dataclass, field

from ._arguments import Path


@dataclass(frozen=True)
class Report:
    """A self-contained page. A notebook shows it in place."""

    html: str = field(repr=False)

    def save(self, path: Path) -> None:
        pathlib.Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        """A frame keeps the page's styles and the notebook's apart."""
        style = "width:100%;height:80vh;border:0"
        page = html.escape(self.html)
        return f'<iframe title="Model report" sandbox style="{style}" srcdoc="{page}"></iframe>'
