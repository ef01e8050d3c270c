"""Batch runs: reading files of posts, and what is done to each batch, whichever process does it."""

import gc
import gzip
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from enrich.enricher import Enricher
from enrich.formats import FORMATS, Options
from enrich.inputs import COLUMN_NAMES, InputPost, read_posts
from kg.snapshot import Snapshot
from ontology.posts import Post
from workspace.files import GZIP_LEVEL
from workspace.globs import expand
from workspace.progress import progress
from workspace.settings import Limits
from workspace.tables import Table, open_table

T = TypeVar("T")

_AT_ONCE = 100  # rows taken between two reports of progress


@dataclass(frozen=True)
class Layout:
    """How to read the input. What is None is worked out from the file."""

    text_column: str | None = None
    id_column: str | None = None
    format: str | None = None
    encoding: str | None = None
    columns: tuple[str, ...] = ()


def read_files(paths: Sequence[str], layout: Layout, *, show_progress: bool = False) -> Iterator[InputPost]:
    """The posts of each file or glob in turn. Posts with no id are numbered on through all the files."""

    def read(table: Table, first: int) -> Iterator[InputPost]:
        renamed = {name: table.require(name, "--column") for name in layout.columns}
        posts = read_posts(table, layout.text_column, layout.id_column, first)
        return (_rename(post, renamed) for post in posts) if renamed else posts

    return read_tables(paths, layout, read, show_progress=show_progress)


def read_tables(
    paths: Sequence[str],
    layout: Layout,
    read: Callable[[Table, int], Iterator[T]],
    *,
    expect: Iterable[str] = (),
    show_progress: bool = False,
) -> Iterator[T]:
    """What `read` makes of each file's posts, given the table and the place of its first post among them all."""
    expected = [*COLUMN_NAMES, *expect, *filter(None, (layout.text_column, layout.id_column))]

    def parts() -> Iterator[list[T]]:
        count = 0
        for path in expand(paths):
            with (
                open_table(path, expect=expected, format=layout.format, encoding=layout.encoding) as table,
                progress(table.file.name, table.file.size, show=show_progress) as report,
            ):
                items = read(table, count + 1)
                while part := list(islice(items, _AT_ONCE)):
                    count += len(part)
                    report(table.file.position())
                    yield part

    return chain.from_iterable(parts())


def _rename(post: InputPost, renamed: dict[str, str]) -> InputPost:
    for name, column in renamed.items():
        if post.meta and column in post.meta:
            post.meta[name] = post.meta.pop(column)
    return post


class Tally(NamedTuple):
    posts: int = 0
    refused: int = 0
    first_refusal: str = ""

    def plus(self, later: "Tally") -> "Tally":
        return Tally(self.posts + later.posts, self.refused + later.refused, self.first_refusal or later.first_refusal)


class Done(NamedTuple):
    """A finished batch: its `lines` if the job writes JSONL, and otherwise its `posts`."""

    tally: Tally
    lines: bytes = b""
    posts: Sequence[Post] = ()


Work = Callable[[list[InputPost]], Done]


@dataclass(frozen=True)
class Job:
    """All that decides a batch's result, other than the snapshot.

    With `jsonl` options a batch comes back as bytes, and if `gzipped` as a gzip member. Both join end to end.
    """

    langs: tuple[str, ...]
    all: bool
    limits: Limits
    jsonl: Options | None = None
    gzipped: bool = False

    def start(self, snapshot: Snapshot) -> Work:
        enricher = Enricher(lang=self.langs, all=self.all, snapshot=snapshot, limits=self.limits)
        return lambda batch: self.finish(enricher.enrich_batch(batch))

    def start_for_good(self, snapshot: Snapshot) -> Work:
        """For a process that does nothing else. A frozen cycle is never walked by the collector, nor freed at exit."""
        gc.disable()
        try:
            work = self.start(snapshot)
            cycle: list[object] = [work]
            cycle.append(cycle)
            gc.freeze()
        finally:
            gc.enable()
        return work

    def finish(self, posts: list[Post]) -> Done:
        refused = [post for post in posts if post.error]
        tally = Tally(len(posts), len(refused), f"post {refused[0].id[:40]}: {refused[0].error}" if refused else "")
        if self.jsonl is None:
            return Done(tally, posts=posts)
        FORMATS["jsonl"].write(posts, out := io.BytesIO(), self.jsonl)
        return Done(tally, gzip.compress(out.getvalue(), GZIP_LEVEL, mtime=0) if self.gzipped else out.getvalue())
