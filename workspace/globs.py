"""Finding the files that a user names, without taking an output for an input."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workspace.errors import GlossatorError


def identity(path: Path) -> object:
    """Two names may be one file, as where letter case is ignored."""
    return (path.stat().st_dev, path.stat().st_ino) if path.is_file() else path.resolve()


def expand(names: Iterable[str], leave_out: Path | None = None) -> list[str]:
    """The names, with each glob replaced by its files. What this process prints is never among them."""
    printed = _printed_to()
    unwanted = printed | {identity(leave_out)} if leave_out else printed
    paths: list[str] = []
    for name in names:
        if is_glob(name):
            if not (found := [path for path in matches(name) if identity(Path(path)) not in unwanted]):
                raise GlossatorError(f"No input file matches {name}: check the pattern and the current folder.")
            paths += found
        elif name != "-" and identity(Path(name)) in printed:
            raise GlossatorError(f"{name} is both an input and where the output goes: write to another file.")
        else:
            paths.append(name)
    return paths


def is_glob(name: str) -> bool:
    return any(sign in name for sign in "*?[") and not os.path.lexists(name)


def matches(pattern: str) -> list[str]:
    """The files that a glob finds, sorted, and each once however many links lead to it."""
    import glob

    whole = Path(os.path.expanduser(pattern))  # noqa: PTH111  Path's own raises for an unknown user
    root = next((folder for folder in whole.parents if folder.is_dir()), Path())  # a real name is no pattern
    names = glob.glob(str(whole.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207  it skips hidden files
    found: dict[object, str] = {}
    for name in sorted(names):
        if (path := root / name).is_file() and path.suffix != ".partial":
            found.setdefault(identity(path), str(path))
    return list(found.values())


def _printed_to() -> set[object]:
    found: set[object] = set()
    for descriptor in (1, 2):
        with suppress(OSError):  # it may be closed
            status = os.fstat(descriptor)
            found.add((status.st_dev, status.st_ino))
    return found
