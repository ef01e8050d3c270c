"""The choices behind an analysis: the same as options, as a mapping file, as keywords and in a request."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from workspace.errors import GlossatorError

FORMAT = 1
FILE_NAME = ":file"  # in place of a column: the name of the file that a row is in
FOLDER_NAME = ":folder"  # likewise, of that file's folder

Level = Literal["nominal", "ordinal", "interval", "ratio", "multi", "spans"]
Label = str | int | float


class Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to read a question's answers."""

    level: Level | None = None
    order: tuple[Label, ...] = ()
    merge: dict[str, Label] = {}
    missing: tuple[Label, ...] = ()
    keep_label: tuple[Label, ...] = ()
    blank_is_none: bool = False
    none_label: Label = ""
    unclear_label: Label = ""
    loaded_label: Label = ""
    target_group: Label = ""


class QuestionRule(Rule, frozen=True, kw_only=True):
    """The rule for one question, whose answer may be spread over several columns."""

    columns: tuple[str, ...] = ()


class Settings(Rule, frozen=True, kw_only=True):
    """Which column holds what, and what to work out. Its own rule holds wherever `questions` gives no other."""

    post: str = ""
    annotator: str = ""
    answer: tuple[str, ...] = ()
    question: str = ""
    wide: bool = False
    phase: str = ""
    group: str = ""
    arm: str = ""
    weight: str = ""
    text: str = ""
    terms: str = ""
    ids: Literal["loose", "exact"] = "loose"
    duplicates: Literal["refuse", "first", "last", "drop"] = "refuse"
    questionnaire: str | dict[str, Any] = ""
    questions: dict[str, QuestionRule] = {}
    phases: tuple[Label, ...] = ()
    control: Label = ""
    primary: str = ""
    focus_terms: tuple[str, ...] = ()
    resamples: Annotated[int, msgspec.Meta(ge=0, le=100_000)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    labels: bool = False

    def rule(self, question: str) -> Rule:
        own = self.questions.get(question, Rule())
        chosen = {name: getattr(own, name) for name in Rule.__struct_fields__}
        unset = Rule()
        return Rule(**{name: getattr(self, name) if v == getattr(unset, name) else v for name, v in chosen.items()})


def make_settings(options: Mapping[str, Any], mapping: str | Path | None = None) -> Settings:
    """Settings from a mapping file, with `options` laid over it."""
    chosen = _read_mapping(Path(mapping)) if mapping else {}
    chosen |= {name: value for name, value in options.items() if value is not None}
    try:
        return msgspec.convert(msgspec.to_builtins(as_lists(chosen), str_keys=True, enc_hook=str), Settings)
    except msgspec.ValidationError as error:
        raise GlossatorError(f"Cannot use {f'{mapping} with ' if mapping else ''}these options: {error}.") from error


def as_lists(options: Mapping[str, Any]) -> dict[str, Any]:
    """One name may stand for a list of one."""
    lists = {field.name for field in msgspec.structs.fields(Settings) if field.default == ()}
    return {name: [value] if name in lists and isinstance(value, Label) else value for name, value in options.items()}


def _read_mapping(path: Path) -> dict[str, Any]:
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (format := stored.pop("format", None)) != FORMAT:
            raise ValueError(f"this release reads files that start with `format = {FORMAT}`, and it has {format!r}")
    except (OSError, ValueError, RecursionError) as error:
        raise GlossatorError(f"Cannot use the mapping {path}: {getattr(error, 'strerror', error)}.") from error
    if isinstance(name := stored.get("questionnaire"), str) and (path.parent / name).is_file():
        stored["questionnaire"] = str(path.parent / name)
    return stored
