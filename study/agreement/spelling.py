"""Telling when two spellings are one id, label or phase."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

from workspace.errors import GlossatorError

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})(e[+-]?\d{1,2})?", re.ASCII)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_PHASE_WORDS = (
    ("before", "during", "after"),
    ("pre", "mid", "post"),
    ("pretest", "posttest"),
    ("without", "with"),
    ("baseline", "followup"),
    ("first", "second", "third"),
    ("one", "two", "three"),
    ("i", "ii", "iii"),
)


def fold(text: str) -> str:
    """Without letter case or stray spaces."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-").replace("’", "'")
    return " ".join(text.replace("\0", "").casefold().split())


def id_key(text: str) -> str:
    """A data frame writes the id 7 as 7.0; 007 is another id."""
    text = fold(text)
    return text[:-2] if text.endswith((".0", ",0")) and text[:-2].isdigit() else text


def label_key(text: str) -> str:
    """Numbers have one spelling: 1.0 is 1, and 2,5 is 2.5."""
    text = fold(text)
    return f"{Decimal(text.replace(',', '.')).normalize() + 0:f}" if is_number(text) else text


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def natural(text: str) -> list[str]:
    """A sort key that puts 2 before 10."""
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", text)]


def listed(names: Iterable[object], most: int = 8) -> str:
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def order_phases(found: Sequence[str], given: Sequence[str]) -> list[str]:
    """The keys of the phases in the order they happened, which is asked for unless their names show it."""
    if given:
        keys = list(dict.fromkeys(map(label_key, given)))
        if absent := [key for key in keys if key not in found]:
            raise GlossatorError(f"--phases names {listed(absent)}, but the answers have {listed(found)}.")
        return keys
    if len(found) < 2 or all(map(is_number, found)):
        return sorted(found, key=float) if len(found) > 1 else list(found)
    if all(re.fullmatch(r"\d{4}-\d\d-\d\d([ t][\d:]+)?", phase) for phase in found):
        return sorted(found)
    words = [re.findall(r"[^\W\d_]+|(?<!\w)-?\d+|\d+", phase.replace("follow-up", "followup")) for phase in found]
    shared = set.intersection(*map(set, words))
    own = [" ".join(word for word in mine if word not in shared) for mine in words]
    dated = any(sum(map(is_number, mine)) > 2 for mine in words)
    if len(set(own)) == len(own) and not dated:
        if all(map(is_number, own)):
            return sorted(found, key=lambda phase: float(own[found.index(phase)]))
        for series in _PHASE_WORDS:
            if set(own) <= set(series):
                return [found[own.index(word)] for word in series if word in own]
    raise GlossatorError(f"Cannot tell the order of the phases {listed(found)}: give it with --phases FIRST,SECOND.")
