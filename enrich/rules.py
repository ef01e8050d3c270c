"""The names of the ways in which a text can differ from the term that it is linked to."""

import functools

# In the order in which they are undone.
NAMES = """hashtag entity spaced glued compound invisible look-alike accents leet mask stretched swapped dropped respelt
particle kept variant synonym short related plural inflection""".split()

# A set of rules travels as bits, so that it fits in a token array.
BIT = {name: 1 << place for place, name in enumerate(NAMES)}

# Nobody writes an innocent word in these ways by accident.
DELIBERATE = BIT["spaced"] | BIT["invisible"] | BIT["look-alike"] | BIT["leet"] | BIT["mask"]


@functools.lru_cache(maxsize=4096)
def names(rules: int) -> tuple[str, ...]:
    return tuple(name for name in NAMES if rules & BIT[name])
