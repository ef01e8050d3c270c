"""Output formats. A new format is a module with `write(posts, out, options)`, and a row in FORMATS.

A labelling tool's module also has `configuration(options, tasks_file)`, which gives the text of its files by name.
"""

import importlib
from collections.abc import Iterable
from types import ModuleType
from typing import BinaryIO, NamedTuple

from enrich.formats.options import Options
from enrich.formats.tasks import as_tasks, without_mentions
from ontology.posts import Post
from workspace.errors import GlossatorError

__all__ = ["FORMATS", "ZIP", "Format", "Options"]

ZIP = "application/zip"


class Format(NamedTuple):
    """`suffix` is the file extension that asks for this format when none is named.

    A format of `tasks` has no place for hidden mentions or refused posts. One with a `tasks_file` is a labelling
    tool's, and that is what its tasks are called in a folder or archive.
    """

    module: str
    media_type: str
    suffix: str = ""
    tasks: bool = False
    tasks_file: str = ""
    takes_questions: bool = False

    @property
    def is_tool(self) -> bool:
        return bool(self.tasks_file) or self.media_type == ZIP

    @property
    def is_binary(self) -> bool:
        return self.media_type in (ZIP, _XLSX)

    @property
    def writer(self) -> ModuleType:
        return importlib.import_module(f"enrich.formats.{self.module}")

    def write(self, posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
        self.writer.write(self.shown(posts, options), out, options)

    def check(self, options: Options) -> None:
        if options.questionnaire and not self.takes_questions:
            takers = ", ".join(name for name, format in FORMATS.items() if format.takes_questions)
            raise GlossatorError(f"Only these formats take a questionnaire: {takers}.")

    def shown(self, posts: Iterable[Post], options: Options) -> Iterable[Post]:
        self.check(options)
        if options.plain:
            posts = map(without_mentions, posts)
        return as_tasks(posts, options.columns, unique=self.is_tool) if self.tasks else posts


def _tool(module: str, media_type: str, tasks_file: str) -> Format:
    return Format(module, media_type, tasks=True, tasks_file=tasks_file, takes_questions=True)


_LINES = "application/x-ndjson"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "jsonl": Format("jsonl", _LINES, ".jsonl"),
    "text": Format("text", "text/plain; charset=utf-8", ".txt"),
    "html": Format("html", "text/html; charset=utf-8", ".html"),
    "label-studio": _tool("label_studio", "application/json", "tasks.json"),
    "potato": _tool("potato", _LINES, "tasks.jsonl"),
    "doccano": _tool("doccano", _LINES, "tasks.jsonl"),
    "prodigy": _tool("prodigy", _LINES, "tasks.jsonl"),
    "brat": _tool("brat", ZIP, ""),
    "web-annotation": Format("web_annotation", "application/ld+json", ".jsonld", tasks=True),
    "csv": Format("csv", "text/csv; charset=utf-8", ".csv", tasks=True, takes_questions=True),
    "xlsx": Format("xlsx", _XLSX, ".xlsx", tasks=True, takes_questions=True),
}
