"""What the peers share: the terms that they are given, and output like the plain matcher's.

Each peer is a script, `with_NAME.py POSTS`, that runs in a venv of its own. Import this before the peer's library.
"""

import gzip
import json
import os
import socket
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

WORKSPACE = Path(os.environ["GLOSSATOR_WORKSPACE"])

Senses = list[dict[str, Any]]


def _stay_offline(*arguments: object, **options: object) -> None:
    sys.exit("A peer tried to use the network.")


socket.getaddrinfo = socket.socket.connect = socket.socket.connect_ex = _stay_offline


def senses_by_form() -> dict[str, Senses]:
    """Forms are in lower case, and labelled senses come first."""
    stored = json.loads((WORKSPACE / "senses.json").read_text())
    found: dict[str, Senses] = {}
    for term, forms, definition, labels in sorted(stored, key=lambda row: (not row[3], not row[2])):
        for form in set(map(str.lower, forms)):
            found.setdefault(form, []).append({"term": term, "definition": definition, "labels": labels})
    return found


def posts() -> Iterator[dict[str, str]]:
    path = Path(sys.argv[1])
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write(post: dict[str, str], matches: Iterable[tuple[Senses, int, int]]) -> None:
    text = post["text"]
    mentions = [
        {"start": start, "end": end, "text": text[start:end], "term": senses[0]["term"], "senses": senses}
        for senses, start, end in matches
    ]
    print(json.dumps({"id": post["id"], "text": text, "mentions": mentions}))
