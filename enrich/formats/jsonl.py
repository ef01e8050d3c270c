"""One post a line."""

from collections.abc import Iterable
from typing import BinaryIO

from enrich.formats.options import Options
from ontology.posts import Post, to_json_lines


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    out.write(to_json_lines(list(posts)))
