"""Real posts, and seeded invented words."""

import csv
import gzip
import itertools
import json
import random
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

POSTS = "posts/posts-100k.jsonl.gz"
ONE_POST = "those kebabs were deliciuos"


def real_posts(data: Path) -> list[dict[str, str]]:
    with gzip.open(data / POSTS) as lines:
        return list(map(json.loads, lines))


def other_texts(data: Path) -> list[str]:
    """Toxic Spans, comments on CNN and Fox videos, and HateXplain. Keep speed work away from these."""
    texts = _column(data / "posts/toxic-spans-train.csv", "text")
    for channel in ("cnn", "fox"):
        texts += _column(data / f"instigation/{channel}_comment.csv", "comment_text")
        texts += _column(data / f"instigation/{channel}_reply.csv", "reply_text")
    with gzip.open(data / "posts/hatexplain-train.jsonl.gz") as lines:
        texts += (" ".join(json.loads(line)["tokens"]) for line in lines)
    return list(dict.fromkeys(texts))


def write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> Path:
    with path.open("w") as out:
        out.writelines(f"{json.dumps(row)}\n" for row in rows)
    return path


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    return write_rows(path, ({"id": str(place), "text": text} for place, text in enumerate(texts)))


def write_lexicon(path: Path, terms: Sequence[str]) -> Path:
    labels = itertools.cycle(("slur", "derogatory", "coded", "slang"))
    rows = ({"term": term, "definition": f"An invented word, {term}.", "labels": next(labels)} for term in terms)
    return write_rows(path, rows)


def invented_words(count: int) -> list[str]:
    """Distinct terms that can be pronounced. One in five is a phrase."""
    syllables = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]

    def term(chance: random.Random) -> str:
        words = ("".join(chance.choices(syllables, k=chance.randint(3, 5))) for _ in range(1 + (chance.random() < 0.2)))
        return " ".join(words)

    return _distinct(term, count)


def junk_words(count: int) -> list[str]:
    return _distinct(lambda chance: "".join(chance.choices(string.ascii_lowercase, k=chance.randint(5, 12))), count)


def _distinct(draw: Callable[[random.Random], str], count: int) -> list[str]:
    chance, found = random.Random(0), dict[str, None]()
    while len(found) < count:
        found[draw(chance)] = None
    return list(found)


def _column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]
