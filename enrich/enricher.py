"""The Python interface to enrichment, on which the command line, the server and the spaCy component all stand."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from enrich.inputs import InputPost, Item, as_post
from enrich.overrides import overrule
from kg.snapshot import Snapshot, open_snapshot
from ontology.identifiers import language_code
from ontology.posts import Post
from ontology.version import __version__
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Limits

_BATCH_CHARACTERS = 150_000


class Enricher:
    """Links posts to one snapshot of a workspace's graph. Safe to share between threads.

    >>> post = Enricher().enrich("what is an incel?")
    >>> [(mention.text, mention.show) for mention in post.mentions]
    [('incel', 'define')]
    """

    def __init__(
        self,
        workspace: Workspace | str | Path | None = None,
        *,
        lang: str | Sequence[str] = "en",
        all: bool = False,
        snapshot: Snapshot | str | None = None,
        limits: Limits | None = None,
    ) -> None:
        """Given an open snapshot and limits, it reads nothing from the workspace."""
        from enrich.linker import Linker  # spaCy takes half a second, which whatever links nothing is spared

        workspace = workspace if isinstance(workspace, Workspace) else Workspace.locate(workspace)
        self.langs = parse_langs(lang)
        self.all = all
        self.snapshot = snapshot if isinstance(snapshot, Snapshot) else open_snapshot(workspace, snapshot)
        self._longest = (limits or workspace.settings().limits).post_characters
        self._linker = Linker(self.snapshot, self.langs)
        self._lock = threading.Lock()

    def enrich(self, text: str, id: str = "1", all: bool | None = None) -> Post:
        return self.enrich_batch([as_post({"id": id, "text": text}, 1)], all)[0]

    __call__ = enrich

    def enrich_many(self, items: Iterable[Item], all: bool | None = None) -> Iterator[Post]:
        """One post for each item, in order, as a stream. An item is a string, or a mapping with `text` and `id`."""
        if isinstance(items, str):
            raise GlossatorError("enrich_many takes a list of posts; use enrich for one.")
        for batch in batches(as_post(item, place) for place, item in enumerate(items, 1)):
            yield from self.enrich_batch(batch, all)

    def enrich_batch(self, batch: Sequence[InputPost], all: bool | None = None) -> list[Post]:
        errors = [post.error or (self._refusal(post) if len(post.text) > self._longest else None) for post in batch]
        texts = ["" if error else post.text for post, error in zip(batch, errors, strict=True)]
        with self._lock:
            mentions = self._linker.link(texts, self.all if all is None else all)
        overrule(self.snapshot, texts, mentions, self.all if all is None else all)
        snapshot = self.snapshot.id
        return [
            Post(post.id, post.text, snapshot, __version__, found, post.meta, error)
            for post, found, error in zip(batch, mentions, errors, strict=True)
        ]

    def warm_up(self) -> None:
        """Spend a second or two now, so that the first thousands of posts are quicker."""
        with self._lock:
            self._linker.warm_up()

    def _refusal(self, post: InputPost) -> str:
        return f"the post has {len(post.text):,} characters and the limit is {self._longest:,} (limits.post_characters)"


def parse_langs(lang: str | Sequence[str]) -> tuple[str, ...]:
    try:
        codes = map(language_code, lang.split(",") if isinstance(lang, str) else lang)
        return tuple(sorted(set(codes))) or ("en",)
    except ValueError as error:
        raise GlossatorError(f"{error}.") from error


def batches(posts: Iterable[InputPost]) -> Iterator[list[InputPost]]:
    batch, size = [], 0
    for post in posts:
        batch.append(post)
        size += len(post.text) + 20
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
