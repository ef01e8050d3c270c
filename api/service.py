"""What a server keeps between requests: its settings, the snapshot in use and what is built from it."""

import functools
import logging
import os
import threading
import time
from urllib.parse import urlsplit

from flask import current_app

from enrich.enricher import Enricher
from kg.search import TermIndex
from kg.snapshot import Snapshot, open_snapshot, stamp
from kg.sparql.engine import Engine
from workspace.errors import GlossatorError
from workspace.folder import Workspace

_LOOK_EVERY_SECONDS = 0.2
_SNAPSHOTS_KEPT = 3
_LANGUAGES_KEPT = 4


class View:
    """One snapshot, with its enrichers and search index. A request takes one view, so its reply is never mixed."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._enrichers: dict[tuple[str, ...], Enricher] = {}
        self._workspace = workspace
        self._making = threading.Lock()

    def enricher(self, langs: tuple[str, ...]) -> Enricher:
        if found := self._enrichers.get(langs):
            return found
        with self._making:  # or every waiting request would make its own
            if langs not in self._enrichers:
                made = Enricher(self._workspace, lang=langs, snapshot=self.snapshot)
                self._enrichers = dict([*self._enrichers.items(), (langs, made)][-_LANGUAGES_KEPT:])
            return self._enrichers[langs]

    @functools.cached_property
    def terms(self) -> TermIndex:
        return TermIndex(self.snapshot)


class Service:
    def __init__(self, workspace: Workspace, public_url: str = "") -> None:
        settings = workspace.settings()
        self.workspace = workspace
        self.limits = settings.limits
        self.allowed_origins = frozenset(origin.lower().rstrip("/") for origin in settings.allowed_origins)
        self.public_url = urlsplit(public_url.rstrip("/")) if public_url else None
        self.engine = Engine(self.limits, workspace, in_memory=os.environ.get("GLOSSATOR_SPARQL_IN_MEMORY") == "1")
        self._stamp = stamp(workspace)
        self._current = self._open(None)
        self._pinned = functools.lru_cache(_SNAPSHOTS_KEPT)(self._open)
        self._looked = time.monotonic()
        self._looking = threading.Lock()
        self._complaint = ""

    def view(self, snapshot_id: str | None = None) -> View:
        """The snapshot in use, or the one that a request pins."""
        if time.monotonic() - self._looked > _LOOK_EVERY_SECONDS:
            self.follow()
        current = self._current
        return current if not snapshot_id or snapshot_id == current.snapshot.id else self._pinned(snapshot_id)

    def follow(self) -> None:
        """Switch to the workspace's newest snapshot. If that cannot be read, the last one stays in use."""
        with self._looking:
            try:
                if (latest := stamp(self.workspace)) != self._stamp:
                    self._current, self._stamp = self._open(None), latest
                self._complaint = ""
            except (GlossatorError, OSError) as error:
                if str(error) != self._complaint:
                    logging.getLogger(__name__).warning("Keeping snapshot %s. %s", self._current.snapshot.id, error)
                self._complaint = str(error)
            self._looked = time.monotonic()

    def _open(self, snapshot_id: str | None) -> View:
        return View(self.workspace, open_snapshot(self.workspace, snapshot_id))


def service() -> Service:
    """The service of the app that is handling this request."""
    found: Service = current_app.extensions["glossator"]
    return found
