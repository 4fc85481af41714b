"""An mdBook preprocessor that turns links to files outside docs/ into plain paths.

Those links work in the repository, but the site holds only the pages.
"""

import json
import re
import sys
from typing import Any

SOURCE_LINK = re.compile(r"\[([^\[\]]+)\]\(\.\./([^)#]+)[^)]*\)")


def as_path(link: re.Match[str]) -> str:
    text, path = link.groups()
    if path.endswith(text.strip("`/")):
        return f"`{path}`"
    return f"{text} (`{path}`)"


def rewrite(items: list[Any]) -> None:
    for item in items:
        if "Chapter" in item:
            chapter = item["Chapter"]
            chapter["content"] = SOURCE_LINK.sub(as_path, chapter["content"])
            rewrite(chapter["sub_items"])


# mdBook first asks `supports RENDERER`, and takes exit status 0 as a yes.
if sys.argv[1:2] != ["supports"]:
    _, book = json.load(sys.stdin.buffer)
    rewrite(book["items"])
    json.dump(book, sys.stdout)
