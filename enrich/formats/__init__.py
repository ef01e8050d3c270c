"""Output formats. A new format is a module with `write(posts, out, options)`, and a row in FORMATS."""

import importlib
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from enrich.formats.options import Options
from ontology.posts import Post

__all__ = ["FORMATS", "Format", "Options"]


class Format(NamedTuple):
    """`suffix` is the file extension that asks for this format when none is named."""

    module: str
    media_type: str
    suffix: str = ""

    def write(self, posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
        importlib.import_module(f"enrich.formats.{self.module}").write(posts, out, options)


FORMATS = {
    "jsonl": Format("jsonl", "application/x-ndjson", ".jsonl"),
    "text": Format("text", "text/plain; charset=utf-8", ".txt"),
    "html": Format("html", "text/html; charset=utf-8", ".html"),
}
