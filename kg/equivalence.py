"""Finding the senses of an entry that say the same thing, so that a reader sees it once."""

import re

from msgspec.structs import replace

from ontology.records import Sense

# Words that definitions use whatever they mean.
_FRAME = frozenset(
    """a an the of or and to for in on at by as is are be with from that who which whose it its their one any some
    especially usually often used use term word name refer refers referring someone something person people
    slur insult insulting derogatory offensive pejorative contemptuous disparaging slang""".split()
)


def link_equivalents(senses: list[Sense]) -> tuple[Sense, ...]:
    """Point each sense at the first from another source that means the same. Earlier sources lead."""
    if len({sense.source for sense in senses}) == 1:
        return tuple(senses)
    leaders: list[tuple[Sense, set[str]]] = []
    linked = []
    for sense in senses:
        words = {
            word[:6].removesuffix("s") for word in re.findall(r"\w+", sense.definition.lower()) if word not in _FRAME
        }
        rivals = [
            (_likeness(sense, words, *leader), leader[0]) for leader in leaders if leader[0].source != sense.source
        ]
        likeness, leader = max(rivals, key=lambda rival: rival[0], default=(0.0, sense))
        if likeness >= 0.5:
            sense = replace(sense, same_as=leader.id)
        elif sense.definition:
            leaders.append((sense, words))
        linked.append(sense)
    return tuple(linked)


def _likeness(sense: Sense, words: set[str], other: Sense, other_words: set[str]) -> float:
    if sense.loaded != other.loaded or (sense.pos and other.pos and sense.pos != other.pos):
        return 0
    if other.frequency == "obsolete" or other.kind in ("general", "title"):
        return 0
    if sense.loaded and sense.targets and other.targets and not set(sense.targets) & set(other.targets):
        return 0
    same_group = sense.loaded and bool(set(sense.targets) & set(other.targets))
    shared = len(words & other_words)
    return 0.4 * same_group + 2 * shared / (len(words) + len(other_words) or 1) + 0.2 * (shared > 1)
