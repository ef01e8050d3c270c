"""What a cell says: no answer, one label, several labels, or marked words."""

import ast
import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from study.agreement.budget import spend
from study.agreement.spelling import fold, is_number, label_key, listed
from workspace.errors import GlossatorError
from workspace.tables import as_text

COLUMN_BREAK = "\x1f"  # between the cells of an answer that is spread over several columns
LONGEST_LITERAL = 200_000  # Python's parser needs far more memory than the text

BLANKS = frozenset({"", "na", "n/a", "#n/a", "n.a.", "<na>", "nan", "null", "\\n"})
BLANKS |= {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}  # a spreadsheet's errors
_DOUBTFUL = frozenset({"-", "--", "–", "—", "?", "."})
_YES_NO = ({"yes", "y", "true"}, {"no", "n", "false"})


class Span(NamedTuple):
    label: str
    start: int
    end: int


class Marks(NamedTuple):
    """The spans that one annotator marked and the words given with them. Typed words have no spans."""

    spans: tuple[Span, ...] | None
    words: tuple[str, ...]


def as_list(cell: str) -> list[Any] | None:
    """The items of a list written as JSON or Python, or None if the cell is not one."""
    cell = cell.strip()
    if cell == "set()":
        return []
    if cell[:1] + cell[-1:] not in ("[]", "()", "{}"):
        return None
    if re.fullmatch(r"\[('[^',]*'\s+)+'[^',]*'\]", cell):  # NumPy prints no commas
        return re.findall(r"'([^']*)'", cell)
    spend()
    for parse in (json.loads, ast.literal_eval)[: 1 + (len(cell) < LONGEST_LITERAL)]:
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return list(value) if isinstance(value, list | tuple | set) or value == {} else [value]
    return split_labels(cell[1:-1], commas=True) if cell[0] == "[" else None


def split_labels(cell: str, *, commas: bool) -> list[str]:
    return [part for part in re.split(r"[;|\n,]" if commas else r"[;|\n]", cell) if part.strip()]


def has_spans(cell: str) -> bool:
    return any(isinstance(item, dict | list | tuple) for item in as_list(cell) or ())


def read_marks(question: str, cell: str) -> Marks | None:
    if label_key(cell) in BLANKS:
        return None
    items = as_list(cell)
    if items is None or (items and not has_spans(cell)):
        words = split_labels(cell, commas=True) if items is None else map(as_text, items)
        return Marks(None, tuple(filter(None, (fold(word).strip("\"'“”‘. ") for word in words))))
    spans, texts = [], []
    for item in items:
        span = dict(zip(("start", "end", "label"), item, strict=False)) if isinstance(item, list | tuple) else item
        start, end = (span.get("start"), span.get("end")) if isinstance(span, dict) else (None, None)
        if type(start) is not int or type(end) is not int or not 0 <= start < end:
            raise GlossatorError(f"{question!r} has {listed([item])}, which is not a span with a start before its end.")
        labels = span.get("label") or span.get("labels") or ""
        spans += [Span(fold(str(label)), start, end) for label in (labels if isinstance(labels, list) else [labels])]
        texts.append(fold(as_text(span.get("text"))))
    return Marks(tuple(sorted(spans)), tuple(filter(None, texts)))


@dataclass(frozen=True)
class LabelReader:
    """Reads the distinct cells of one question together, because each helps to make sense of the others.

    `known` holds the labels that the user has spoken of, which are never split or taken for a blank.
    """

    question: str
    known: frozenset[str]
    missing: frozenset[str]

    def holds_several(self, cells: list[str]) -> bool:
        """Whether this is a multi-label question. Cells like `a;b` do not settle that, so they are refused."""
        lists = [as_list(cell) for cell in cells]
        if any(COLUMN_BREAK in cell for cell in cells) or any(items is not None and len(items) != 1 for items in lists):
            return True
        keys = set(map(label_key, cells))
        for cell in cells:
            parts = set(map(label_key, split_labels(cell, commas=True)))
            joined = (
                ";" in cell or "|" in cell or (parts & keys and not is_number(fold(cell))) or self._pair(cell, keys)
            )
            if len(parts) > 1 and joined and label_key(cell) not in self.known:
                raise GlossatorError(
                    f"{self.question!r} has answers such as {listed([cell])}. Pass --level multi if that is several "
                    "labels, or --level nominal if it is one."
                )
        return False

    def read(self, cells: list[str], *, several: bool) -> list[frozenset[str] | None]:
        """The labels in each cell, or None for no answer."""
        parsed = [self._parts(cell, several) for cell in cells]
        if several:
            parsed = self._split_commas(cells, parsed)
        answers = [None if parts is None else frozenset(map(label_key, parts)) for parts in parsed]
        blanks = self._blanks(cells, {label for answer in answers for label in answer or ()})
        return [(answer - blanks or None) if answer else answer for answer in answers]

    def _pair(self, cell: str, keys: set[str]) -> bool:
        """`1,2` beside the labels 1 and 2 may be both of them or a decimal."""
        return bool(re.fullmatch(r"\d+,[1-9]\d*", fold(cell))) and set(map(label_key, cell.split(","))) <= keys

    def _parts(self, cell: str, several: bool) -> list[str] | None:
        if not cell.strip():
            return None
        parts: list[str] = []
        for piece in cell.split(COLUMN_BREAK):
            if label_key(piece) in self.known:
                parts.append(piece)
            elif (items := as_list(piece)) is not None:
                parts += map(as_text, items)
            else:
                parts += split_labels(piece, commas=False) if several or ";" in piece else [piece]
        return parts

    def _split_commas(self, cells: list[str], parsed: list[list[str] | None]) -> list[list[str] | None]:
        """A comma parts labels, unless they are listed or parted another way and its two sides are not labels."""
        seen = self.known | {label_key(part) for parts in parsed for part in parts or () if "," not in part}
        only_commas = not any(";" in cell or "|" in cell or as_list(cell) for cell in cells)

        def split(part: str) -> list[str]:
            sides = split_labels(part, commas=True)
            parted = only_commas or set(map(label_key, sides)) <= seen
            if re.fullmatch(r"\d+,0+", part.strip()) and "0" not in seen:
                return [part]
            return sides if parted and label_key(part) not in self.known else [part]

        return [parts and [side for part in parts for side in split(part)] for parts in parsed]

    def _blanks(self, cells: list[str], labels: set[str]) -> frozenset[str]:
        blanks = (BLANKS - self.known) | self.missing
        labels = labels - blanks
        if "none" in labels - self.known and any(cell.strip() == "None" for cell in cells):
            others = labels - {"none"}
            if others and (all(map(is_number, others)) or others <= _YES_NO[0] | _YES_NO[1]):
                return blanks | {"none"}  # Python's word for no value
            if any(cell.strip() == "none" for cell in cells) or all(c.islower() for c in cells if fold(c) in others):
                self._ask("None")
        if "+" not in labels and (doubtful := labels & _DOUBTFUL - self.known):
            self._ask(min(doubtful))
        return blanks

    def _ask(self, spelling: str) -> None:
        raise GlossatorError(
            f"{self.question!r} has the answer {spelling!r}. Pass --missing={spelling!r} if it means no answer, "
            f"or --keep-label={spelling!r} if it is a label."
        )


def refuse_synonyms(question: str, labels: set[str]) -> None:
    """Files from two tools may spell one answer two ways, which would count as disagreement."""
    clashes = [labels & words for words in _YES_NO]
    if all(map(is_number, labels - _YES_NO[0] - _YES_NO[1])) and labels & {"0", "1"}:
        clashes = [clashes[0] | labels & {"1"}, clashes[1] | labels & {"0"}]
    squeezed = {label: re.sub(r"(?<=\w)[ _-](?=[^\W\d])", "", label.rstrip(".,:;").strip("\"'")) for label in labels}
    counts = Counter(squeezed.values())
    clashes += [{label for label in labels if squeezed[label] == key} for key in counts if counts[key] > 1][:1]
    for first, second, *_ in (sorted(clash) for clash in clashes if len(clash) > 1):
        raise GlossatorError(
            f"{question!r} has both {first!r} and {second!r}. Pass --merge {f'{first}={second}'!r} if they are one "
            f"answer, or --keep-label {first!r} if they differ."
        )
