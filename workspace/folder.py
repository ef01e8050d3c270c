"""Where things live in a workspace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workspace.errors import GlossatorError
from workspace.settings import Settings, read_settings

# Settings and the decision log suit git; downloads, study data and secrets do not.
GITIGNORE = """/downloads/
/snapshots/
/studies/
/tokens*
.*.lock
.*.partial
"""


@dataclass(frozen=True)
class Workspace:
    """A folder of settings, decisions, downloads and snapshots. It need not exist until something is written."""

    root: Path

    @classmethod
    def locate(cls, path: str | Path | None = None) -> Self:
        root = Path(path or os.environ.get("GLOSSATOR_WORKSPACE") or "glossator-workspace").expanduser().absolute()
        if root.is_file():
            raise GlossatorError(f"The workspace {root} is a file: name a folder.")
        return cls(root)

    @property
    def settings_file(self) -> Path:
        return self.root / "glossator.toml"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    def settings(self) -> Settings:
        return read_settings(self.settings_file)

    def create(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        ignore = self.root / ".gitignore"
        present = ignore.read_bytes().splitlines() if ignore.exists() else []
        if missing := [line for line in GITIGNORE.encode().splitlines() if line not in present]:
            with ignore.open("ab") as file:  # the folder may be a project's own, with rules of its own
                file.write(b"\n" * bool(present) + b"\n".join(missing) + b"\n")

    @contextmanager
    def lock(self, subject: str) -> Iterator[None]:
        """Create the workspace, and wait until no other process is changing `subject`."""
        from filelock import FileLock

        self.create()
        with FileLock(self.root / f".{subject}.lock"):
            yield
