"""A language model as a player, through any OpenAI-compatible chat endpoint.

    player = ChatPlayer("model-name", base_url="http://127.0.0.1:8080/v1")
    results = bb.benchmark({"llm": player}, games=30, out="llm")

`python -m bship_bench.llm --help` does the same from a shell.
"""

from ._player import ChatPlayer
from ._prompt import DEFAULT_PROMPT, describe_board, describe_rules, describe_shots

__all__ = [
    "DEFAULT_PROMPT",
    "ChatPlayer",
    "describe_board",
    "describe_rules",
    "describe_shots",
]
