"""Ranking senses: each one's prior, moved by how well its topic and its kind suit the context."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enrich.context import GROUP, INSULT, UNKNOWN, USES, ContextModel, Floats, Rows, Whole
from enrich.index import Index
from enrich.readings import MOST_OPTIONS, Option, Reading

# Writing "z0rp" for "zorp" makes sense only where the word might be moderated: odds of about 400 to 1.
DISGUISE_EVIDENCE = 6.0

_WORD = re.compile(r"[a-z]+(?:'t)?")
_ROLES = {"group": GROUP, "reclaimed": UNKNOWN, "insult": INSULT}
_THING, _INSULT, _GROUP = range(len(USES))


class Profile(NamedTuple):
    """A reading's options as arrays, padded to MOST_OPTIONS."""

    log_priors: Floats
    topics: Whole
    uses: Rows
    shown: Floats


class Ranker:
    def __init__(self, index: Index, model: ContextModel) -> None:
        self._index = index
        self._model = model
        self._term_rows: dict[str, int] = {}
        self._profiles: dict[Reading, Profile] = {}

    def row(self, key: str) -> int:
        """The model's row for a word. What the graph says of a word comes first, so new terms count too."""
        if key not in self._index.vocabulary.words:
            return self._model.rows.get(key, UNKNOWN)
        if key not in self._term_rows:
            role = self._index.role(key)
            self._term_rows[key] = _ROLES[role] if role else self._model.rows.get(key, UNKNOWN)
        return self._term_rows[key]

    def rank(self, readings: Sequence[Reading], windows: Rows, disguised: Floats) -> tuple[Floats, Floats]:
        """The chance of each option of each reading, and for each reading the chance that it is one to show."""
        places: dict[Reading, int] = {}
        which = np.array([places.setdefault(reading, len(places)) for reading in readings])
        profiles = Profile(*(np.array(column)[which] for column in zip(*map(self.profile, places), strict=True)))
        is_insult = profiles.uses == _INSULT
        moves = (self.evidence(profiles, windows) * self._model.weights.mix[is_insult.view(np.uint8)]).sum(2)
        scores = profiles.log_priors + moves + is_insult * DISGUISE_EVIDENCE * disguised[:, None]
        chances = np.exp(scores - scores.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        return chances, (chances * profiles.shown).sum(1)

    def evidence(self, profiles: Profile, windows: Rows) -> Floats:
        """For each option: the two likenesses of topic, how well its kind suits the gap, and a constant."""
        evidence = np.ones((*profiles.uses.shape, 4))
        evidence[:, :, :2] = self._model.likeness(windows, profiles.topics)
        evidence[:, :, 2] = self._model.uses(windows)[np.arange(len(windows))[:, None], profiles.uses]
        return evidence

    def profile(self, reading: Reading) -> Profile:
        if reading not in self._profiles:
            options, padding = reading.options, (0, MOST_OPTIONS - len(reading.options))
            own = {option.way.form.lower() for option in options}
            topics = np.zeros((MOST_OPTIONS, self._model.weights.topics.shape[1]), np.float32)
            topics[: len(options)] = [self._topic(option, own) for option in options]
            self._profiles[reading] = Profile(
                np.array([*np.log(reading.priors), *[-np.inf] * padding[1]]),
                topics,
                np.array([*map(_use, options), *[_THING] * padding[1]], np.int32),
                np.array([*(option.show != "hide" for option in options), *[False] * padding[1]], np.float64),
            )
        return self._profiles[reading]

    def _topic(self, option: Option, own: set[str]) -> Whole:
        text = " ".join(part for sense in option.senses for part in (sense.definition, *sense.examples))
        words = _WORD.findall(text.lower())
        return self._model.sense_topic(self.row(word) for word in words if word.removesuffix("s") not in own)


def _use(option: Option) -> int:
    if option.loaded:
        return _INSULT
    return _GROUP if option.ranked and "identity" in option.ranked.labels else _THING
