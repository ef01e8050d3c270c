"""The scheme of groups that a sense can name or be aimed at."""

import csv
import functools
import re
from pathlib import Path
from typing import NamedTuple

OBO = "http://purl.obolibrary.org/obo/"


class Target(NamedTuple):
    """`gsso` is the IRI of GSSO's nearest class; `names` matches the ways a definition names the group."""

    id: str
    label: str
    broader: str
    gsso: str
    names: str


@functools.cache
def targets() -> dict[str, Target]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        rows = (Target(**row) for row in csv.DictReader(file, delimiter="\t"))
        return {row.id: row._replace(gsso=row.gsso and OBO + row.gsso) for row in rows}


def parse_target(written: str) -> str:
    """A group of the scheme, by its id or label; any other name is kept as the user's own group."""
    slug = "-".join(re.findall(r"\w+", written.casefold()))
    return next((target.id for target in targets().values() if target.label.casefold() == written.casefold()), slug)


def named_in(text: str) -> tuple[str, ...]:
    """The groups that a short text names outright, unless it negates them ("a non-Muslim")."""
    groups = list(targets())
    found = (match.lastgroup for match in _names().finditer(text) if not match["negated"])
    return tuple(dict.fromkeys(groups[int(group[1:])] for group in found if group))


@functools.cache
def _names() -> re.Pattern[str]:
    named = (f"(?P<g{index}>{target.names})" for index, target in enumerate(targets().values()) if target.names)
    # Of two groups that match at one place, the later and narrower wins: "gay man" over "homosexual".
    choices = "|".join(reversed(list(named)))
    return re.compile(rf"\b(?P<negated>(?:non|not an?|not|anti|by|among)[ -])?(?:{choices})\b", re.IGNORECASE)
