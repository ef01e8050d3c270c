"""Example queries, a file each, whose first line is a comment that says what it finds."""

from pathlib import Path
from typing import NamedTuple


class Example(NamedTuple):
    name: str
    title: str
    text: str


def examples() -> list[Example]:
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.rq"))}
    return [Example(name, text.splitlines()[0].removeprefix("# "), text) for name, text in texts.items()]
