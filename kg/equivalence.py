"""Finding the senses of an entry that say the same thing, so that a reader sees it once.

A missed link only repeats a meaning, while a false one shows the wrong definition, so the test is strict.
"""

import re
from typing import NamedTuple

from msgspec.structs import replace

from ontology.records import Sense

# Words that definitions use whatever they mean.
_FRAME = frozenset(
    """a an the of or and to for in on at by as is are be with from that who which whose it its their one any some
    other especially usually often used use term word name refer refers referring someone something person people
    seen considered regarded judged portrayed descent birth british american old crude strong general
    slur insult insulting derogatory offensive pejorative contemptuous disparaging slang""".split()
)
_WHERE = re.compile(r"^(?:in|among) [^,;]{1,40}, ")
_ASIDE = re.compile(r"\([^()]*\)")


class _Meaning(NamedTuple):
    """The content words of a definition, and of its opening phrase, which says what kind of thing is meant."""

    sense: Sense
    words: set[str]
    opening: set[str]


def link_equivalents(senses: list[Sense]) -> tuple[Sense, ...]:
    """Point each sense at the one from an earlier source that means the same."""
    if len({sense.source for sense in senses}) == 1:
        return tuple(senses)
    leaders: list[_Meaning] = []
    linked = []
    for sense in senses:
        meaning = _meaning(sense)
        others = (leader for leader in leaders if leader.sense.source != sense.source)
        best = max(others, key=lambda leader: _likeness(meaning, leader), default=None)
        if best and _likeness(meaning, best) >= 0.5:
            sense = replace(sense, same_as=best.sense.id)
        elif sense.definition and sense.frequency != "obsolete" and sense.kind not in ("general", "title"):
            leaders.append(meaning)
        linked.append(sense)
    return tuple(linked)


def _meaning(sense: Sense) -> _Meaning:
    text = _WHERE.sub("", _ASIDE.sub("", sense.definition.lower()))
    opening = re.split(r"[;:.]|, (?=especially|usually|typically|particularly|chiefly|often|such|or by|likened)", text)[
        0
    ]
    return _Meaning(sense, content_stems(text), content_stems(opening))


def content_stems(text: str) -> set[str]:
    words = re.findall(r"\w+(?:'s)?", text.replace("’", "'"))
    return {word if word.endswith("'s") else word[:6].removesuffix("s") for word in words if word not in _FRAME}


def _likeness(one: _Meaning, other: _Meaning) -> float:
    first, second = one.sense, other.sense
    if first.loaded != second.loaded or (first.pos and second.pos and first.pos != second.pos):
        return 0
    if first.loaded and first.targets and second.targets and not set(first.targets) & set(second.targets):
        return 0
    opening = word_overlap(one.opening, other.opening)
    return (2 * opening + word_overlap(one.words, other.words)) / 3 + 0.1 * (opening > 0 and first.loaded)


def word_overlap(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
