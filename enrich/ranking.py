"""Ranking senses: each one's prior, moved by how well its topic and its kind suit the context."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enrich.context import GROUP, INSULT, UNKNOWN, ContextModel, Floats, Rows, Whole
from enrich.frames import modifies_person, said_of_people
from enrich.index import Index
from enrich.options import Option
from enrich.readings import MOST_OPTIONS, STEPS, UNREACHABLE, Reading

# Log-odds, set by hand; docs/linking.md says how they were checked.
PRIOR_WEIGHT = 0.5  # priors are estimates, so they count for less than they claim
DISGUISED = 6.0  # for a loaded sense: nobody writes "z0rp" unless the word might be moderated
HOSTILE_WORDS, CALM = 3.0, -0.4  # for a loaded sense: each unit of hostility, and having none
NEAR_A_SLUR = 2.5  # for a loaded sense or a group's name
SAID_OF_PEOPLE = 5.0  # for any sense that is a kind of person
MODIFIES_PERSON = -2.0  # for a loaded noun

_RARE = 0.15
_CLUES = 11
_NEVER = -500.0
_WORD = re.compile(r"[a-z]+(?:'t)?")
_PERSON = re.compile(r"(?:an? )?(?:\w+,? ){0,3}(?:person|people|someone|one who|man|woman)\b", re.IGNORECASE)
ROLES = {"group": GROUP, "insult": INSULT}


class Profile(NamedTuple):
    """For each of a reading's options, padded to MOST_OPTIONS: its topic, and its weight for each clue.

    The clues are the two likenesses of topic, a constant, the three uses, a disguise, a slur nearby, being
    said of people, hostile words, and modifying a person.
    """

    topics: Whole
    weights: Floats


class Ranker:
    def __init__(self, index: Index, model: ContextModel) -> None:
        self._index = index
        self._model = model
        self._rows = dict(model.rows)
        self._unplaced = set(index.vocabulary.words)  # a role takes time to find, so it waits until its word is met
        self._profiles: dict[Reading, Profile] = {}

    def row(self, key: str) -> int:
        """The model's row for a word. What the graph says of a word comes first, so new terms count too."""
        if key in self._unplaced:
            self._unplaced.remove(key)
            if role := self._index.role(key):
                self._rows[key] = ROLES[role]
        return self._rows.get(key, UNKNOWN)

    def rank(self, readings: Sequence[Reading], windows: Rows, disguised: Sequence[bool]) -> list[bytes]:
        """For each reading, the chance of each of its options, in STEPS."""
        profiles = [self.profile(reading) for reading in readings]
        topics, weights = np.array([each.topics for each in profiles]), np.array([each.weights for each in profiles])
        model, classes = self._model, self._model.weights.classes
        clues = np.empty((len(readings), 1, _CLUES - 2))
        clues[:, 0, 0] = 1
        clues[:, 0, 1:4], clues[:, 0, 7] = model.tone(windows)
        clues[:, 0, 4] = disguised
        clues[:, 0, 5] = np.logical_or.reduce(windows == INSULT, 1)
        clues[:, 0, 6] = said_of_people(windows, classes)
        clues[:, 0, 8] = modifies_person(windows, classes)
        scores = np.vecdot(weights[..., :2], model.likeness(windows, topics)) + np.vecdot(weights[..., 2:], clues)
        odds = np.exp(scores)
        steps = (odds * (STEPS / np.add.reduce(odds, 1, keepdims=True)) + 0.5).astype(np.uint8).tobytes()
        return [steps[at : at + MOST_OPTIONS] for at in range(0, len(steps), MOST_OPTIONS)]

    def profile(self, reading: Reading) -> Profile:
        if reading not in self._profiles:
            topics = np.zeros((MOST_OPTIONS, self._model.weights.topics.shape[1]), np.float32)
            weights = np.zeros((MOST_OPTIONS, _CLUES))
            weights[:, 2] = _NEVER
            own = {option.way.form.lower() for option in reading.options}
            for place, (option, prior) in enumerate(zip(reading.options, reading.priors, strict=True)):
                if prior >= UNREACHABLE:
                    topics[place], weights[place] = self._topic(option, own), self._weights(option, prior)
            # A sense with no words to go by must not lose for that, so it borrows the likeliest topic.
            has_topic = topics.any(1)
            topics[~has_topic] = topics[has_topic.argmax()]
            self._profiles[reading] = Profile(topics, weights)
        return self._profiles[reading]

    def _weights(self, option: Option, prior: float) -> list[float]:
        whole, likest, by_use, constant = self._model.weights.mix[int(option.loaded)].tolist()
        is_group = not option.loaded and bool(option.ranked and "identity" in option.ranked.labels)
        is_person = option.loaded or is_group or bool(option.ranked and _PERSON.match(option.ranked.definition))
        return [
            *(whole, likest, constant + CALM * option.loaded + _log_prior(prior, option.loaded)),
            *(0, by_use * option.loaded, by_use * is_group),
            *(DISGUISED * option.loaded, NEAR_A_SLUR * (option.loaded or is_group), SAID_OF_PEOPLE * is_person),
            HOSTILE_WORDS * option.loaded,
            MODIFIES_PERSON * (option.loaded and option.senses[0].pos == "noun"),
        ]

    def _topic(self, option: Option, own: set[str]) -> Whole:
        text = " ".join(part for sense in option.senses for part in (sense.definition, *sense.examples))
        words = set(_WORD.findall(text.lower()))
        return self._model.sense_topic({self.row(word) for word in words if word.removesuffix("s") not in own})


def _log_prior(prior: float, loaded: bool) -> float:
    """Priors describe everyday English. Posts for labelling hold more rare insults, but no more rare plain uses."""
    unsoftened = 1.0 if loaded else min(1, prior / _RARE)
    return PRIOR_WEIGHT * math.log(prior) + (1 - PRIOR_WEIGHT) * math.log(unsoftened)
