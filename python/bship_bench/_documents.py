"""What a review, a search, a comparison or a replay returns: figures, a text and a page."""

from __future__ import annotations

import html
import json
from typing import Any, TypedDict


class Rendered(TypedDict):
    """What the command prints with `--json`, what it prints without, and its page."""

    json: str
    text: str
    page: str | None


class Document:
    """It prints as the command's text, and shows as the command's page in a notebook."""

    def __init__(self, rendered: Rendered) -> None:
        self._text = rendered["text"]
        self._page = rendered["page"]
        #: What the command prints with `--json`. Each of its keys is an attribute too.
        self.json: dict[str, Any] = json.loads(rendered["json"])
        vars(self).update(self.json)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        return self._page and notebook_frame(self._page)


def notebook_frame(page: str) -> str:
    """A page in a frame, which keeps its styles apart from the notebook's."""
    style = "width: 100%; height: 40em; border: 0; resize: vertical"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
