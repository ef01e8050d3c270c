"""A live service's answers, kept so that an interrupted run resumes and a rebuild needs no network."""

import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

import msgspec

from kg.sources.reading import Reading
from ontology.identifiers import digest
from workspace.errors import GlossatorError
from workspace.progress import progress

T = TypeVar("T")

_DAY = 86_400


class Replies:
    """Answers by subject and key."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS replies (subject, key, value, PRIMARY KEY (subject, key))")

    def get(
        self,
        subject: str,
        keys: Iterable[str],
        ask: Callable[[Sequence[str]], Mapping[str, T]],
        shape: type[T],
        *,
        at_once: int = 1,
    ) -> Iterator[tuple[str, T]]:
        """Each key with its answer, after asking for those that are not yet kept."""
        keys = sorted(set(keys))
        kept = {key for (key,) in self._database.execute("SELECT key FROM replies WHERE subject = ?", (subject,))}
        missing = [key for key in keys if key not in kept]
        with progress(f"Fetching {subject}", len(missing), show=bool(missing)) as report:
            for start in range(0, len(missing), at_once):
                answers = ask(missing[start : start + at_once])
                rows = ((subject, key, zlib.compress(msgspec.json.encode(answers[key]), 1)) for key in answers)
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)
                report(start + at_once)
        with progress(f"Reading {subject}", len(keys)) as report:
            for done, key in enumerate(keys):
                query = "SELECT value FROM replies WHERE subject = ? AND key = ?"
                (value,) = self._database.execute(query, (subject, key)).fetchone()
                yield key, msgspec.json.decode(zlib.decompress(value), type=shape)
                report(done)

    def forget(self, subject: str, keys: Iterable[str]) -> None:
        with self._database:
            self._database.executemany(
                "DELETE FROM replies WHERE subject = ? AND key = ?", ((subject, key) for key in keys)
            )


def with_kept_replies(reading: Reading, url: str, read: Callable[[Replies], list[T]]) -> Iterator[T]:
    """What `read` finds. A refresh fills a new file, which takes the old one's place only if it finds something."""
    kept = reading.workspace.downloads / digest(url.encode()) / f"{reading.source.name}.sqlite"
    path = kept.with_suffix(".refresh") if reading.refresh else kept
    reading.workspace.create()
    path.parent.mkdir(parents=True, exist_ok=True)
    if reading.refresh and path.exists() and time.time() - path.stat().st_mtime > _DAY:
        path.unlink()  # too old to count as fresh
    try:
        with closing(sqlite3.connect(path)) as database:
            found = read(Replies(database))
    except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
        raise GlossatorError(f"Cannot use the cache {path}: {error}; delete it and build again.") from error
    if reading.refresh and found:
        kept.with_suffix(".sqlite-journal").unlink(missing_ok=True)  # a killed build's, which fits only the old file
        path.replace(kept)
    elif reading.refresh:
        path.unlink()
    return iter(found)


@contextmanager
def passing_replies() -> Iterator[Replies]:
    """For a look-up, which should be current and leave nothing behind."""
    with closing(sqlite3.connect(":memory:")) as database:
        yield Replies(database)
