"""What every source's reader is given, and what it yields."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ontology.records import Concept, Entry
from workspace.folder import Workspace
from workspace.settings import Source

Records = Iterator[Entry | Concept]


@dataclass(frozen=True)
class Reading:
    """One source being read. `warn` reports what was left out; `refresh` asks not to use cached downloads."""

    source: Source
    workspace: Workspace
    warn: Callable[[str], None]
    refresh: bool = False

    @property
    def langs(self) -> tuple[str, ...]:
        return self.source.langs or ("en",)

    def file(self, default_url: str = "") -> Path:
        """The source's file, downloaded first if its location is a URL."""
        location = self.source.location or default_url
        if not is_url(location):
            return self.workspace.root / location
        from kg.download import download

        return download(location, self.workspace, refresh=self.refresh)


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))
