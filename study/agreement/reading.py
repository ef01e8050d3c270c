"""From tables of answers, annotators and posts to responses and facts about posts."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import msgspec

from ontology.questionnaire import Questionnaire
from study.agreement.answers import Response, cell_text
from study.agreement.budget import spend
from study.agreement.cells import COLUMN_BREAK
from study.agreement.exports import Export, members, read_export
from study.agreement.posts import PostFacts, facts_of
from study.agreement.settings import FILE_NAME, FOLDER_NAME, Settings
from study.agreement.spelling import fold, id_key, is_number, label_key
from workspace.errors import GlossatorError
from workspace.files import Input
from workspace.tables import Row, Table, as_text, open_table
from workspace.tables.table import column_key

# A file, or rows that are already in memory.
Source = str | Path | Sequence[Mapping[str, Any]]
Getter = Callable[[Row], str]

ROW_CELLS = 30  # a response takes the room of about this many numbers


@dataclass
class Reader:
    """Read the annotators first. Posts and weights gather here, by the id as it was written."""

    settings: Settings
    questionnaire: Questionnaire | None = None
    encoding: str | None = None
    posts: dict[str, PostFacts] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    _listed: dict[str, dict[str, str]] = field(default_factory=dict)
    _posts_listed: bool = False

    def read_annotators(self, source: Source) -> None:
        """A table with a row per annotator, and their group, arm or weight."""
        with self._open(source, "annotators") as table:
            name = table.find(self.settings.annotator, "annotator") or self._require(table, "annotator")
            columns = {role: table.find(getattr(self.settings, role)) for role in ("group", "arm", "weight")}
            if not any(columns.values()):
                raise GlossatorError(f"Nothing in {table.file.name} is used. {table.choices('--group or --arm')}")
            for row in table:
                if not (annotator := self._key(as_text(row.cells.get(name)))):
                    raise table.error(row, "the annotator is blank. Fill it in, or remove the row")
                for role, column in columns.items():
                    if column and (value := as_text(row.cells.get(column))).strip():
                        earlier = self._listed.setdefault(role, {}).setdefault(annotator, value)
                        if label_key(earlier) != label_key(value):
                            raise table.error(row, f"annotator {annotator!r} is listed before with another {role}")

    def read_posts(self, source: Source) -> None:
        """Enriched posts, or a table with a row per post and its text or terms."""
        self._posts_listed = True
        with self._open(source, "posts") as table:
            enriched = "mentions" in table.columns and not self.settings.terms
            name = table.find(self.settings.post, "post", "id") or self._require(table, "post")
            terms = self._require(table, "terms") if self.settings.terms else None if enriched else table.find("terms")
            text = table.find(self.settings.text, "text")
            if not (enriched or terms or text):
                raise GlossatorError(f"Nothing in {table.file.name} is used. {table.choices('--terms or --text')}")
            for row in table:
                self.posts[as_text(row.cells.get(name))] = facts_of(table, row, text, terms, enriched)

    def responses(self, source: Source) -> Iterator[Response]:
        """From a table, a labelling tool's export, or a zip archive of either."""
        path = Path(source) if isinstance(source, str | Path) else Path()
        is_archive = path.suffix.lower() == ".zip"
        for each in members(path) if is_archive else [source]:
            with self._open(each, "answers") as table:
                export = read_export(table, self.questionnaire)
                if is_archive:  # which counts as the folder of its files
                    table = replace(table, file=replace(table.file, name=str(path / Path(table.file.name).name)))
                if not export:
                    yield from self._responses(table)
                elif export.questions:
                    settings = _for_export(self.settings, export, self.questionnaire, self._posts_listed)
                    yield from replace(self, settings=settings)._responses(replace(export.table, file=table.file))

    def _responses(self, table: Table) -> Iterator[Response]:
        settings = self.settings
        numbered = settings.wide and not settings.post and not table.find("post")
        post_column = "" if numbered else self._require(table, "post")
        phase, group, arm, weight = (self._getter(table, role) for role in ("phase", "group", "arm", "weight"))
        parts = self._wide(table) if settings.wide else self._long(table)
        text, terms = (
            self._require(table, role) if getattr(settings, role) and not self._posts_listed else None
            for role in ("text", "terms")
        )
        for count, row in enumerate(table, 1):
            post = str(count) if numbered else as_text(row.cells.get(post_column))
            if post == post_column and all(as_text(cell) == name for name, cell in row.cells.items()):
                continue  # the header again, where files were joined
            if (text or terms) and post not in self.posts:
                self.posts[post] = facts_of(table, row, text, terms, enriched=False)
            for annotator, values in parts(row):
                spend(ROW_CELLS + 5 * len(values))
                if settings.weight and (written := weight(row, annotator)).strip():
                    self._weigh(annotator, written)
                details = phase(row, annotator), group(row, annotator), arm(row, annotator)
                yield Response(post, annotator, values, *details, table.file.name, row.number)

    def _long(self, table: Table) -> Callable[[Row], Iterable[tuple[str, dict[str, Any]]]]:
        settings = self.settings
        annotator = self._column(table, "annotator")
        columns = self._answer_columns(table)
        if settings.question:
            if len(columns) != 1:
                raise GlossatorError("With --question, name the one column that holds the answers with --answer.")
            question, (column,) = self._question_names(table), next(iter(columns.values()))
            return lambda row: [(annotator(row), {question(row): row.cells.get(column)})]
        if all(len(mine) == 1 for mine in columns.values()):
            single = [(name, mine[0]) for name, mine in columns.items()]
            return lambda row: [(annotator(row), {name: row.cells.get(column) for name, column in single})]
        return lambda row: [(annotator(row), {name: _joined(row, mine) for name, mine in columns.items()})]

    def _wide(self, table: Table) -> Callable[[Row], Iterable[tuple[str, dict[str, Any]]]]:
        columns = [mine[0] for mine in self._answer_columns(table).values()]
        question = self._question_names(table) if self.settings.question else lambda row: "answer"
        blanks = self.settings.blank_is_none

        def parts(row: Row) -> Iterable[tuple[str, dict[str, Any]]]:
            spend()
            cells = ((column, row.cells.get(column)) for column in columns)
            return [(column, {question(row): cell}) for column, cell in cells if blanks or cell_text(cell)]

        return parts

    def _question_names(self, table: Table) -> Getter:
        written, names = self._column(table, "question"), {fold(name): name for name in self.settings.questions}

        def name(row: Row) -> str:
            if not (question := written(row).strip()):
                raise table.error(row, "the question is blank. Fill it in, or remove the row")
            return names.setdefault(fold(question), question)

        return name

    def _answer_columns(self, table: Table) -> dict[str, list[str]]:
        """The columns of each question, or in a wide table of each annotator."""
        settings = self.settings
        columns = {}
        if not (settings.question or settings.wide):
            for name, rule in settings.questions.items():
                spend(len(table.columns) * (1 + len(rule.columns)))
                columns[name] = [table.require(column, "`columns`") for column in rule.columns or [name]]
        others = {table.find(name) for name in self._detail_columns()}
        taken = {column for mine in columns.values() for column in mine}
        for name in settings.answer:
            spend(len(table.columns))
            like = "*" in name and not table.find(name)
            matches = {c: c for c in table.columns if like and c not in others and fnmatchcase(fold(c), fold(name))}
            for question, column in (matches or {name: table.require(name, "--answer")}).items():
                if column not in taken:
                    taken.add(column)
                    columns[question] = [column]
        if not columns and self.questionnaire and not (settings.question or settings.wide):
            spend(len(table.columns) * len(self.questionnaire.questions))
            found = {question.id: table.find(question.id, question.text) for question in self.questionnaire.questions}
            columns = {name: [column] for name, column in found.items() if column}
        if not columns and not settings.wide and (usual := table.find("answer")):
            columns = {"answer": [usual]}
        if not columns:
            raise GlossatorError(f"Which columns of {table.file.name} hold the answers? {table.choices('--answer')}")
        return columns

    def _getter(self, table: Table, role: str) -> Callable[[Row, str], str]:
        if not getattr(self.settings, role):
            return lambda row, annotator: ""
        if role in self._listed:
            return lambda row, annotator: self._listed[role].get(self._key(annotator), "")
        read = self._column(table, role)
        return lambda row, annotator: read(row)

    def _column(self, table: Table, role: str) -> Getter:
        if getattr(self.settings, role) == FILE_NAME:
            name = Path(table.file.name.removesuffix(".gz")).stem
            return lambda row: name
        if getattr(self.settings, role) == FOLDER_NAME:
            folder = Path(table.file.name).absolute().parent.name.removesuffix(".zip")
            return lambda row: folder
        column = self._require(table, role)
        return lambda row: as_text(row.cells.get(column))

    def _weigh(self, annotator: str, written: str) -> None:
        number = label_key(written)
        if not is_number(number) or float(number) < 0:
            raise GlossatorError(f"Annotator {annotator!r} has the weight {written!r}: give a number from 0 up.")
        if self.weights.setdefault(annotator, float(number)) != float(number):
            raise GlossatorError(f"Annotator {annotator!r} has two weights: give each annotator one.")

    def _key(self, annotator: str) -> str:
        return id_key(annotator) if self.settings.ids == "loose" else annotator

    def _require(self, table: Table, role: str) -> str:
        return table.require(getattr(self.settings, role) or role, f"--{role}")

    def _detail_columns(self) -> list[str]:
        roles = ("question", "phase", "group", "arm", "weight", "text", "terms")
        named = [name for role in roles if (name := getattr(self.settings, role))]
        return [self.settings.post or "post", self.settings.annotator or "annotator", *named]

    def _open(self, source: Source, name: str) -> AbstractContextManager[Table]:
        if isinstance(source, str | Path):
            return open_table(source, expect=[*self._detail_columns(), *self.settings.answer], encoding=self.encoding)
        if not all(isinstance(row, Mapping) for row in source):
            raise GlossatorError(f"Give the {name} as a file, a data frame or a list of dictionaries.")
        rows = [Row(number, {str(key): cell for key, cell in row.items()}) for number, row in enumerate(source, 1)]
        columns = list(dict.fromkeys(column for row in rows for column in row.cells))
        nothing = io.BytesIO()
        return nullcontext(Table(Input(f"`{name}`", io.BufferedReader(nothing), None, nothing), columns, iter(rows)))


def _for_export(settings: Settings, export: Export, questionnaire: Questionnaire | None, has_posts: bool) -> Settings:
    """An export says which columns are its answers and its text, unless the user has."""
    known = {column_key(question.id) for question in questionnaire.questions} if questionnaire else set()
    asked = [question for question in export.questions if column_key(question) in known] or export.questions
    if settings.answer:  # a pattern is for questions, not for the rest of a task
        like = [[q for q in export.questions if fnmatchcase(fold(q), fold(name))] or [name] for name in settings.answer]
        asked = [question for matches in like for question in matches]
    text = settings.text or ("text" if "text" in export.table.columns and not has_posts else "")
    return msgspec.structs.replace(settings, answer=tuple(asked), text=text)


def _joined(row: Row, columns: list[str]) -> str:
    return COLUMN_BREAK.join(text for column in columns if (text := cell_text(row.cells.get(column))).strip())
