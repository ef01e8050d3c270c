"""The openly licensed text that the context model learns from."""

import csv
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kg.sources.wiktionary.extract import records
from kg.sources.wiktionary.records import Record

# Of the corpora in posts-100k, these two state a licence and were not gathered by dialect-heavy keywords.
OPEN_ORIGINS = ("edos", "stormfront")


class Text(NamedTuple):
    """`marked` holds the offsets that raters gave as their reason, or is None if the corpus has no such marks."""

    text: str
    corpus: str
    marked: frozenset[int] | None = None


def posts(data: Path) -> Iterator[Text]:
    with gzip.open(data / "posts/hatexplain-train.jsonl.gz") as lines:
        for post in map(json.loads, lines):
            text, marked = "", set()
            for place, token in enumerate(post["tokens"]):
                if not token.startswith("<"):  # <user>, <number>
                    marked.update(range(len(text), len(text) + len(token)) if place in post["marked"] else ())
                    text += token + " "
            yield Text(text, "hatexplain", frozenset(marked))
    with (data / "posts/toxic-spans-train.csv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            yield Text(row["text"], "toxic-spans", frozenset(json.loads(row["spans"])))
    with gzip.open(data / "posts/posts-100k.jsonl.gz") as lines:
        for post in map(json.loads, lines):
            if post["origin"] in OPEN_ORIGINS:
                yield Text(post["text"], post["origin"])


def dictionary(data: Path) -> list[Record]:
    found = records(data / "wiktionary/wiktionary.reshaped.jsonl.gz", ["en"])
    return [record for record in found if not record.senses[0].form_of]
