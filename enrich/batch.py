"""Enriching files of posts, in one process or several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enrich.inputs import COLUMN_NAMES, InputPost, read_posts
from workspace.progress import progress
from workspace.tables import open_table


@dataclass(frozen=True)
class Layout:
    """How to read the input. What is None is worked out from the file."""

    text_column: str | None = None
    id_column: str | None = None
    format: str | None = None
    encoding: str | None = None
    columns: tuple[str, ...] = ()


def read_files(paths: Sequence[str], layout: Layout, *, show_progress: bool = False) -> Iterator[InputPost]:
    """The posts of each file in turn. Posts with no id are numbered on through all the files."""
    expected = [*COLUMN_NAMES, *filter(None, (layout.text_column, layout.id_column))]
    count = 0
    for path in paths:
        with (
            open_table(path, expect=expected, format=layout.format, encoding=layout.encoding) as table,
            progress(table.file.name, table.file.size, show=show_progress) as report,
        ):
            renamed = {name: table.require(name, "--column") for name in layout.columns}
            for post in read_posts(table, layout.text_column, layout.id_column, count + 1):
                count += 1
                if count % 2000 == 0:
                    report(table.file.position())
                for name, column in renamed.items():
                    if post.meta and column in post.meta:
                        post.meta[name] = post.meta.pop(column)
                yield post
