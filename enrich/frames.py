"""Sentence patterns in which a term is plainly said of people, or plainly not.

A window is spelt as one letter a word: P a person or group, Y "you", "he" or "she", c "is" or "are", s "'s",
d "a" or "a bunch of", a an adjective, n or ? another noun, - anything else.
"""

import re

import numpy as np
from numpy.typing import NDArray

from enrich.context import FAR, INSULT, Rows

_REACH = 7
# Each side is followed by a place for a mark: the term after the first, and the window's end after the second.
_PLACES = np.array([*range(FAR - _REACH, FAR), 0, *range(FAR, FAR + _REACH), 0])
_MARKS = np.frombuffer(b"_\n", np.uint8)
_FRAMES = re.compile(
    rb"[PY](?:c|s(?=a*d))[da]{0,4}_(?![Pn?s])"  # "they said women are X", but not "she is an X lover"
    rb"|_ca*d[da]{0,3}P(?![Pn?s])"  # "Xs are a bunch of fools", but not "X is a man's best friend"
)


def said_of_people(windows: Rows, classes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    letters = classes.take(windows.take(_PLACES, 1))
    letters[:, _REACH :: _REACH + 1] = _MARKS
    found = np.zeros(len(windows), bool)
    for frame in _FRAMES.finditer(letters.tobytes()):
        found[frame.start() // len(_PLACES)] = True
    return found


def modifies_person(windows: Rows, classes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """In "a kebab lover" the person is the lover. Before a group's name or a slur, the term may still be abuse."""
    following = windows[:, FAR]
    found: NDArray[np.bool_] = (following > INSULT) & (classes.take(following) == ord("P"))
    return found
