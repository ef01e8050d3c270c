"""Ranking senses: each one's prior, moved by how well its topic and its kind suit the context."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enrich.context import GROUP, INSULT, UNKNOWN, USES, ContextModel, Floats, Rows, Whole
from enrich.frames import said_of_people
from enrich.index import Index
from enrich.options import Option
from enrich.readings import MOST_OPTIONS, UNREACHABLE, Reading

# Log-odds, set by hand; docs/linking.md says how they were checked.
PRIOR_WEIGHT = 0.7  # priors are estimates, so they count for less than they claim
DISGUISED = 6.0  # for a loaded sense: nobody writes "z0rp" unless the word might be moderated
NEAR_A_SLUR = 2.5  # for a loaded sense or a group's name
SAID_OF_PEOPLE = 5.0  # for any sense that is a kind of person

_MOST_USE = 2.2  # word order alone never proves an insult: "these X are awful" is said of food too
_WORD = re.compile(r"[a-z]+(?:'t)?")
_PERSON = re.compile(r"(?:an? )?(?:\w+,? ){0,3}(?:person|people|someone|one who|man|woman)\b", re.IGNORECASE)
_ROLES = {"group": GROUP, "reclaimed": UNKNOWN, "insult": INSULT}
_THING, _INSULT, _GROUP = range(len(USES))


class Profile(NamedTuple):
    """A reading's options as arrays, padded to MOST_OPTIONS."""

    log_priors: Floats
    topics: Whole
    uses: Rows
    of_people: Floats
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
        scores = PRIOR_WEIGHT * profiles.log_priors + moves + DISGUISED * is_insult * disguised[:, None]
        scores += NEAR_A_SLUR * (profiles.uses != _THING) * (windows == INSULT).any(1, keepdims=True)
        scores += SAID_OF_PEOPLE * profiles.of_people * said_of_people(windows, self._model.weights.classes)[:, None]
        chances = np.exp(scores - scores.max(1, keepdims=True))
        chances /= chances.sum(1, keepdims=True)
        return chances, (chances * profiles.shown).sum(1)

    def evidence(self, profiles: Profile, windows: Rows) -> Floats:
        """For each option: the two likenesses of topic, how well its kind suits the gap, and a constant."""
        evidence = np.ones((*profiles.uses.shape, 4))
        evidence[:, :, :2] = self._model.likeness(windows, profiles.topics)
        evidence[:, :, 2] = self._model.uses(windows).clip(max=_MOST_USE)[
            np.arange(len(windows))[:, None], profiles.uses
        ]
        return evidence

    def profile(self, reading: Reading) -> Profile:
        if reading not in self._profiles:
            profile = Profile(
                np.full(MOST_OPTIONS, -np.inf),
                np.zeros((MOST_OPTIONS, self._model.weights.topics.shape[1]), np.float32),
                np.zeros(MOST_OPTIONS, np.int32),
                np.zeros(MOST_OPTIONS),
                np.zeros(MOST_OPTIONS),
            )
            own = {option.way.form.lower() for option in reading.options}
            for place, (option, prior) in enumerate(zip(reading.options, reading.priors, strict=True)):
                if prior >= UNREACHABLE:
                    profile.log_priors[place] = math.log(prior)
                    profile.topics[place] = self._topic(option, own)
                    profile.uses[place] = use = _use(option)
                    profile.of_people[place] = use != _THING or bool(
                        option.ranked and _PERSON.match(option.ranked.definition)
                    )
                    profile.shown[place] = option.show != "hide"
            # A sense with no words to go by must not lose for that, so it borrows the likeliest topic.
            if (is_blank := ~profile.topics.any(1) & np.isfinite(profile.log_priors)).any():
                profile.topics[is_blank] = profile.topics[profile.topics.any(1).argmax()]
            self._profiles[reading] = profile
        return self._profiles[reading]

    def _topic(self, option: Option, own: set[str]) -> Whole:
        text = " ".join(part for sense in option.senses for part in (sense.definition, *sense.examples))
        words = _WORD.findall(text.lower())
        return self._model.sense_topic(self.row(word) for word in words if word.removesuffix("s") not in own)


def _use(option: Option) -> int:
    if option.loaded:
        return _INSULT
    return _GROUP if option.ranked and "identity" in option.ranked.labels else _THING
