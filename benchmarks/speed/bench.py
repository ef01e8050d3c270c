"""What the parts share: the options, and the workspaces and peers that are kept between runs."""

import hashlib
import importlib.resources
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.speed.processes import GLOSSATOR, Command, measure

ROOT = Path(__file__).parents[2]
PLAIN = (sys.executable, ROOT / "benchmarks/plain_matcher.py")
PEER_PROGRAMS = Path(__file__).with_name("peer_programs")
SOURCES = {"gsso": "gsso/gsso-2.0.5.merged.owl.gz", "wiktionary": "wiktionary/wiktionary.reshaped.jsonl.gz"}


@dataclass
class Bench:
    """`scratch` is emptied after each part."""

    data: Path
    cache: Path
    scratch: Path
    runs: int
    only: str
    posts: int

    def wants(self, name: str) -> bool:
        return bool(re.search(self.only, name, re.IGNORECASE))

    @cached_property
    def workspace(self) -> Path:
        """The starter with GSSO and Wiktionary, built again when the code that builds it changes. Do not alter it."""

        def build(folder: Path) -> None:
            self._add_sources(GLOSSATOR, folder)
            measure([*GLOSSATOR, "kg", "build"], folder)

        packages = (Path(str(importlib.resources.files(name))) for name in ("kg", "ontology"))
        files = sorted(path for package in packages for path in package.rglob("*.*") if path.suffix != ".pyc")
        return self._kept("workspace", files, build)

    @cached_property
    def plain_workspace(self) -> Path:
        """The plain matcher's own reading of the same two files."""
        return self._kept("plain", [PLAIN[1]], lambda folder: self._add_sources(PLAIN, folder))

    @cached_property
    def our_terms(self) -> Path:
        """A workspace for the peers, with every English sense of ours in the plain matcher's format."""
        from kg.snapshot import open_snapshot
        from workspace.folder import Workspace

        senses = [
            (entry.term, [entry.term, *forms], sense.definition, sense.labels)
            for entry in open_snapshot(Workspace(self.workspace)).entries.values()
            if entry.lang == "en"
            for forms in [[form.text for form in entry.forms if form.kind != "related"]]
            for sense in entry.senses
        ]
        (folder := self.scratch / "our-terms").mkdir()
        (folder / "senses.json").write_text(json.dumps(senses))
        return folder

    @cached_property
    def peer_python(self) -> Path:
        requirements = PEER_PROGRAMS / "requirements.txt"

        def install(folder: Path) -> None:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            measure([folder / "bin/python", "-m", "pip", "install", "--no-deps", "-r", requirements], folder)

        return self._kept("peers", [requirements], install) / "bin/python"

    def _add_sources(self, program: Command, folder: Path) -> None:
        for kind, path in SOURCES.items():
            measure([*program, "kg", "add", kind, self.data / path], folder)

    def _kept(self, name: str, made_from: list[Path], make: Callable[[Path], None]) -> Path:
        folder = self.cache / name
        digest = hashlib.sha256(b"".join([bytes(self.data), *(path.read_bytes() for path in made_from)]))
        done = folder / f".made-{digest.hexdigest()[:12]}"
        if not done.exists():
            print(f"Preparing {folder}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
        return folder
