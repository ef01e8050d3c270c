"""Posts as tasks for annotators, and the names by which their answers come back from other tools."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from msgspec.structs import replace

from ontology.posts import Post, to_json
from workspace.errors import GlossatorError

# The label of the spans that we fill in, by which they are told from answers.
GLOSSED = "Glossed"
# Joins a question and an option, in tools that have only one list of labels.
JOINER = " = "

_UNSTORABLE = re.compile("[\ud800-\udfff\0]")
_LINE_ENDS = {end.encode(): f"\\u{ord(end):04x}".encode() for end in "\x85\u2028\u2029"}


def without_mentions(post: Post) -> Post:
    return replace(post, mentions=[])


def as_tasks(posts: Iterable[Post], columns: Sequence[str], *, unique: bool) -> Iterator[Post]:
    """Only what an annotator may see. Answers come back by id, so a tool's ids must be `unique`."""
    from workspace.tables import as_text

    seen = set()
    for post in posts:
        if post.error:
            raise GlossatorError(f"Post {post.id!r:.40} cannot become a task: {post.error}.")
        if unique:
            if post.id in seen:
                raise GlossatorError(
                    f"Two posts have the id {post.id!r:.40}, so their answers could not be told apart. "
                    "Remove one, or give each post its own id."
                )
            seen.add(post.id)
        mentions = [mention for mention in post.mentions if mention.show != "hide"]
        if (text := storable(post.text)) != post.text:
            mentions = [replace(mention, text=storable(mention.text)) for mention in mentions]
        meta = {column: storable(as_text((post.meta or {}).get(column))) for column in columns}
        yield Post(storable(post.id), text, post.snapshot, post.version, mentions, meta)


def storable(text: str) -> str:
    """Databases and pages hold neither NUL nor half an emoji. One character replaces each, so offsets hold."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def write_lines(tasks: Iterable[Any], out: BinaryIO) -> None:
    """JSON Lines that survive a reader that ends a line wherever Unicode allows."""
    for line in map(to_json, tasks):
        if not line.isascii():
            for end, escape in _LINE_ENDS.items():
                line = line.replace(end, escape)
        out.write(line + b"\n")


def write_array(items: Iterable[Any], out: BinaryIO) -> None:
    out.write(b"[")
    out.writelines((b",\n" if place else b"\n") + to_json(item) for place, item in enumerate(items))
    out.write(b"\n]")
