"""A labelling tool's tasks together with its configuration: side by side, in a folder, or in a zip archive."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from enrich.formats import Format, Options
from ontology.posts import Post
from workspace.errors import GlossatorError
from workspace.files import atomic_write, open_output
from workspace.partials import partial_folder

Opener = Callable[[str], AbstractContextManager[BinaryIO]]


def save(format: Format, posts: Iterable[Post], output: Path | None, options: Options) -> str:
    """Write a tool's format as the output's name asks, and say where its configuration is."""
    if output is None or str(output) == "-" or (output.exists() and not (output.is_file() or output.is_dir())):
        with open_output(output) as out:
            format.write(posts, out, options)
        return "These are only the tasks: use -o for the tool's configuration too." if format.tasks_file else ""
    if output.suffix.lower() == ".zip" and not output.is_dir():
        with atomic_write(output) as out:
            write_archive(format, posts, out, options)
    elif output.is_dir() or not format.tasks_file or not (output.suffix or output.exists()):
        with _new_folder(output) as folder:
            _write_files(format, posts, lambda name: (folder / name).open("wb"), options)
    else:
        return f"The tool's configuration is in {_write_beside(format, posts, output, options)}."
    return f"The tasks and the tool's configuration are in {output}."


def write_archive(format: Format, posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    with archive(out) as opener:
        _write_files(format, posts, opener, options)


@contextmanager
def archive(out: BinaryIO) -> Iterator[Opener]:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        try:
            yield lambda name: cast(BinaryIO, zipped.open(name, "w", force_zip64=True))
        except BaseException:
            zipped.filelist.clear()  # a pipe cannot be taken back, so at least it does not pass for whole
            raise


def _write_files(format: Format, posts: Iterable[Post], opener: Opener, options: Options) -> None:
    if not format.tasks_file:
        format.writer.write_files(format.shown(posts, options), opener, options)
        return
    for name, text in format.writer.configuration(options, format.tasks_file).items():
        with opener(name) as file:
            file.write(text.encode())
    with opener(format.tasks_file) as file:
        format.write(posts, file, options)


def _write_beside(format: Format, posts: Iterable[Post], output: Path, options: Options) -> str:
    named = format.writer.configuration(options, output.name)
    files = {output.with_name(f"{output.stem}.{name}"): text.encode() for name, text in named.items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise GlossatorError(f"{path} holds another configuration: remove it, or name another output.")
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(atomic_write(path)).write(content)
        format.write(posts, stack.enter_context(open_output(output)), options)
    return " and ".join(map(str, files))


@contextmanager
def _new_folder(path: Path) -> Iterator[Path]:
    """It appears whole or not at all. Tools keep people's answers in it, so one that is in use is never replaced."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise GlossatorError(f"{path} already exists: name a new or empty folder.")
    path = path.resolve()
    if not path.parent.is_dir():
        raise GlossatorError(f"Cannot write {path}: its folder does not exist.")
    with partial_folder(path) as partial:
        (folder := partial / "files").mkdir()
        yield folder
        if path.exists():  # a shell may be in it
            for file in list(folder.iterdir()):
                file.rename(path / file.name)
        else:
            folder.rename(path)
