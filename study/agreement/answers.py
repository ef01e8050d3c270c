"""The answers table, which every source of answers fills and every analysis reads."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from study.agreement.spelling import id_key, is_number, label_key, listed, natural, order_phases
from workspace.errors import GlossatorError, LimitError
from workspace.tables import as_text

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MOST = {"phases": 12, "groups": 40, "arms": 8, "questions": 300}


class Response(msgspec.Struct, gc=False):
    """What one annotator answered about one post in one phase, by question; it may come in several parts.

    A value is a label, a number, a list of labels, or a list of spans (`start`, `end`, and perhaps `label` and
    `text`). None and "" are no answer. `source` and `row` say where it came from, for messages.
    """

    post: str
    annotator: str
    values: Mapping[str, Any]
    phase: str = ""
    group: str = ""
    arm: str = ""
    source: str = ""
    row: int = 0

    @property
    def place(self) -> str:
        return f"{self.source or 'the answers'}, row {self.row}"


@dataclass(frozen=True)
class Factor:
    """A name for each row, held as its index in `names`."""

    names: list[str]
    codes: Ints


@dataclass(frozen=True)
class Column:
    """One question's cells as they were written (lists as JSON), and the rows of the table that hold them."""

    rows: Ints
    cells: Factor


@dataclass(frozen=True)
class Answers:
    """A row per response. `group` and `arm` have a row per annotator, with -1 for none."""

    post: Factor
    annotator: Factor
    phase: Factor
    group: Factor
    arm: Factor
    columns: dict[str, Column]
    responses: Sequence[Response]
    key: Callable[[str], str]
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.responses)


def collect(
    responses: Iterable[Response], *, phases: Sequence[str] = (), ids: Literal["loose", "exact"] = "loose"
) -> Answers:
    """Build the table. The order of the responses does not change it, except among duplicates."""
    rows = list(responses)
    if not rows:
        raise GlossatorError("There are no answers to analyse: the table has no rows.")
    notes = []
    phase = _factor([row.phase for row in rows], label_key)
    if len(phase.names) > 1 or phases:
        _require(rows, phase, "phase")
    _at_most(phase.names, "phases")
    found = list(map(label_key, phase.names))
    order = [found.index(key) for key in order_phases(found, phases)]
    codes = np.array([order.index(code) if code in order else -1 for code in range(len(found))])[phase.codes]
    if (codes < 0).any():
        notes.append(f"Left out {(codes < 0).sum():,} rows of phases that --phases does not name.")
        rows = [row for row, code in zip(rows, codes, strict=True) if code >= 0]
    phase = Factor([_phase_name(phase.names[code]) for code in order], codes[codes >= 0])

    key = id_key if ids == "loose" else str
    post = _ids(rows, [row.post for row in rows], "post", key, notes)
    annotator = _ids(rows, [row.annotator for row in rows], "annotator", key, notes)
    group = _per_annotator(rows, annotator, [row.group for row in rows], "group")
    arm = _per_annotator(rows, annotator, [row.arm for row in rows], "arm")
    return Answers(post, annotator, phase, group, arm, _columns(rows), rows, key, notes)


def _phase_name(written: str) -> str:
    return label_key(written) if is_number(written) else written or "1"


def _factor(written: list[str], key: Callable[[str], str]) -> Factor:
    """Spellings with one key share a code, and are named by the commonest."""
    keys = {spelling: key(spelling) for spelling, _ in Counter(written).most_common()}
    first = {found: spelling for spelling, found in reversed(keys.items())}
    index = {found: code for code, found in enumerate(sorted(first, key=lambda found: (natural(found), found)))}
    codes = {spelling: index[found] for spelling, found in keys.items()}
    names = [found if found.isdigit() else first[found].strip() for found in index]
    return Factor(names, np.fromiter(map(codes.__getitem__, written), np.intp, len(written)))


def _require(rows: list[Response], factor: Factor, what: str) -> None:
    if "" in factor.names:
        row = rows[int(np.argmax(factor.codes == factor.names.index("")))]
        raise GlossatorError(f"{row.place}: the {what} is blank. Fill it in, or remove the row.")


def _ids(rows: list[Response], written: list[str], what: str, key: Callable[[str], str], notes: list[str]) -> Factor:
    factor = _factor(written, key)
    _require(rows, factor, what)
    if key is str:
        return factor
    if rounded := [name for name in factor.names if re.fullmatch(r"\d[.,]\d+[eE]\+\d\d", name)]:
        raise GlossatorError(
            f"The {what} id {rounded[0]!r} was rounded by a spreadsheet, so different {what}s may share it. "
            "Export the ids as text, or pass --ids exact."
        )
    if merged := len({spelling.strip() for spelling in set(written)}) - len(factor.names):
        notes.append(f"Joined {merged:,} {what} ids to others that differ only in letter case or a final '.0'.")
    names = set(factor.names)
    if padded := [name for name in factor.names if name[0] == "0" and name.isdigit() and name.lstrip("0") in names]:
        raise GlossatorError(
            f"The {what} ids {padded[0]!r} and {padded[0].lstrip('0')!r} both occur; a spreadsheet may have dropped "
            f"the zeros. Spell them alike or, if they are different {what}s, pass --ids exact."
        )
    return factor


def _per_annotator(rows: list[Response], annotator: Factor, written: list[str], what: str) -> Factor:
    # Prolific writes the last two in place of a participant's details.
    absent = ("", "na", "n/a", "#n/a", "nan", "null", "consent_revoked", "data_expired")
    factor = _factor(written, lambda name: "" if label_key(name) in absent else label_key(name).rstrip("."))
    blank = label_key(factor.names[0]) in absent
    names, codes = factor.names[blank:], factor.codes - blank
    _at_most(names, f"{what}s")
    mine = np.full(len(annotator.names), -1)
    mine[annotator.codes[codes >= 0]] = codes[codes >= 0]
    for at in np.flatnonzero((codes >= 0) & (codes != mine[annotator.codes]))[:1]:
        both = listed([names[codes[at]], names[mine[annotator.codes[at]]]])
        raise GlossatorError(
            f"{rows[at].place}: annotator {rows[at].annotator!r} is in two {what}s, {both}. Give each annotator one."
        )
    return Factor(names, mine)


def _at_most(names: Sequence[str], what: str) -> None:
    if len(names) > MOST[what]:
        raise LimitError(f"The answers have over {MOST[what]} {what} ({listed(names, 4)}): check the column names.")


def _columns(rows: list[Response]) -> dict[str, Column]:
    found: dict[str, tuple[list[int], list[int], dict[str, int]]] = {}
    for at, row in enumerate(rows):
        for question, value in row.values.items():
            if question not in found:
                found[question] = ([], [], {})
                _at_most(list(found), "questions")
            places, codes, cells = found[question]
            places.append(at)
            codes.append(cells.setdefault(value if type(value) is str else cell_text(value), len(cells)))
    return {
        question: Column(np.array(places, np.intp), Factor(list(cells), np.array(codes, np.intp)))
        for question, (places, codes, cells) in found.items()
    }


def distinct(codes: Ints) -> Ints:
    """As `np.unique`, whose hashing is many times slower on large arrays."""
    codes = np.sort(codes)
    return codes[np.diff(codes, prepend=-1) > 0]


def cell_text(value: Any) -> str:
    """A value as a CSV file would hold it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset | dict):
        return json.dumps([value] if isinstance(value, dict) else list(value), ensure_ascii=False, default=str)
    return as_text(value)
