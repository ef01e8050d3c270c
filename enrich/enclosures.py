"""Terms that are written around other words, such as triple parentheses."""

import re
from collections.abc import Callable

from ontology.posts import Mention


def enclosure_pattern(opening: str, closing: str) -> re.Pattern[str]:
    """Marks after a colon are a face, as in ":(((", not a term."""
    inside = f"[^{re.escape(opening + closing)}\\n\\0]"
    opened = f"{re.escape(opening)}(?<![:;=].{{{len(opening)}}})"
    return re.compile(f"{opened}(?={inside}{{0,3}}\\w){inside}{{1,80}}(?<![:;=]){re.escape(closing)}")


def add_enclosures(
    text: str, mentions: list[Mention], pattern: re.Pattern[str], opening: int, make: Callable[[int, int], Mention]
) -> None:
    """Mentions never overlap, so marks around a term are linked on their `opening` characters alone."""
    found = list(pattern.finditer(text))
    if not found:
        return
    taken = bytearray(len(text))
    for mention in mentions:
        if mention.show != "hide":
            taken[mention.start : mention.end] = b"\1" * len(mention.text)
    added = []
    for marks in found:
        start, end = marks.span()
        end = end if taken.find(1, start, end) < 0 else start + opening
        if taken.find(1, start, end) < 0:
            added.append(make(start, end))
            taken[start:end] = b"\1" * (end - start)
    kept = [mention for mention in mentions if mention.show != "hide" or not taken[mention.start]]
    mentions[:] = sorted(kept + added, key=lambda mention: mention.start)
