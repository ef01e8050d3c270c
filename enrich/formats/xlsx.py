"""The same table as CSV, as a workbook."""

from collections.abc import Iterable
from typing import BinaryIO

from enrich.formats import csv
from enrich.formats.options import Options
from ontology.posts import Post


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    csv.write(posts, out, options, "xlsx")
