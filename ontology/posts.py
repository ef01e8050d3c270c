"""An enriched post: the same from the command line, HTTP and Python."""

import json
from collections.abc import Sequence
from typing import Any, Literal, Self

import msgspec

from ontology.records import Sense

Show = Literal["define", "mark", "hide"]


class RankedSense(msgspec.Struct, frozen=True, gc=False):
    """A sense with its probability in one context. The starter's definitions are `model_written`."""

    id: str
    definition: str
    labels: tuple[str, ...]
    qualifier: str
    targets: tuple[str, ...]
    score: float
    source: str
    url: str
    license: str
    model_written: bool

    @classmethod
    def from_sense(cls, sense: Sense, score: float) -> Self:
        return cls(
            sense.id, sense.definition, sense.labels, sense.qualifier, sense.targets, score, sense.source, sense.url,
            sense.license, sense.model_written,
        )  # fmt: skip


class Mention(msgspec.Struct, frozen=True, gc=False):
    """A span linked to an entry. Offsets count code points; `end` is exclusive."""

    start: int
    end: int
    text: str
    term: str
    entry: str
    rules: tuple[str, ...]
    show: Show
    ambiguous: bool
    senses: tuple[RankedSense, ...]


class Post(msgspec.Struct, omit_defaults=True, gc=False):
    """One result per input. A refused post has an `error` and no mentions."""

    id: str
    text: str
    snapshot: str
    version: str
    mentions: list[Mention]
    meta: dict[str, Any] | None = None
    error: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The post as its JSON reads."""
        return dict(json.loads(to_json(self)))


_ENCODER = msgspec.json.Encoder(enc_hook=str)


def to_json(value: object) -> bytes:
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:  # half an emoji, as in a truncated tweet, can only be written as an escape
        return json.dumps(msgspec.to_builtins(value, enc_hook=str), separators=(",", ":")).encode()


def to_json_lines(values: Sequence[object]) -> bytes:
    try:
        return _ENCODER.encode_lines(values)
    except UnicodeEncodeError:
        return b"".join(to_json(value) + b"\n" for value in values)
