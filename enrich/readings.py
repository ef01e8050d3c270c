"""What a written form can mean, and the verdict once its senses have probabilities."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from enrich.options import Option
from enrich.patterns import Keys, Way
from ontology.posts import RankedSense, Show

# Between these probabilities of a loaded sense, the reader is shown both readings.
UNSURE = (0.35, 0.7)
MOST_OPTIONS = 8  # ranked by context; the rest keep their order behind them
MOST_LISTED = 4
LEAST_LISTED = 0.05
UNREACHABLE = 0.001  # a sense with a smaller prior never leads


class Verdict(msgspec.Struct, frozen=True, gc=False):
    way: Way
    show: Show
    ambiguous: bool
    senses: tuple[RankedSense, ...]


class Reading:
    """The options of one written form, likeliest first.

    is_silent: no context could make it shown
    is_weak:   it is silent, and gives way to any term inside it
    needs_context: its leading sense depends on the words around it
    """

    def __init__(self, keys: Keys, options: list[Option]) -> None:
        # Ranking needs both kinds, however many senses the commoner kind has.
        loaded, plain = ([option for option in options if option.loaded == kind] for kind in (True, False))
        ranked = list(dict.fromkeys([*loaded[:3], *plain[:1], *options]))[:MOST_OPTIONS]
        self.options = [option for option in options if option in ranked]
        self._rest = [option.ranked for option in options if option not in ranked and option.ranked]
        total = sum(option.prior for option in self.options)
        self.priors = [option.prior / total for option in self.options]
        viable = [option for option, prior in zip(self.options, self.priors, strict=True) if prior >= UNREACHABLE]
        self.is_silent = all(option.show == "hide" for option in viable)
        is_set_phrase = len(keys) > 1 and any(
            sense.kind == "title" or (sense.kind == "word" and not sense.labels) for sense in options[0].senses
        )
        self.is_weak = self.is_silent and not is_set_phrase
        self.needs_context = len(viable) > 1
        self.loaded_share = sum(prior for option, prior in zip(self.options, self.priors, strict=True) if option.loaded)
        self._fixed: dict[bool, Verdict] = {}

    def usual_verdict(self, every_sense: bool) -> Verdict:
        if every_sense not in self._fixed:
            self._fixed[every_sense] = self.verdict(self.priors, every_sense)
        return self._fixed[every_sense]

    def verdict(self, chances: Sequence[float], every_sense: bool) -> Verdict:
        """Loaded and plain senses compete as kinds. The best of each kind scores the chance of its whole kind."""
        mass, best = [0.0, 0.0], [1e-300, 1e-300]
        for option, chance in zip(self.options, chances, strict=False):
            mass[option.loaded] += chance
            if chance > best[option.loaded]:
                best[option.loaded] = chance
        scored = [
            (chance / best[option.loaded] * mass[option.loaded], option)
            for option, chance in zip(self.options, chances, strict=False)
        ]
        scored.sort(key=lambda pair: -pair[0])
        lead = scored[0][1]
        rival = next((option for _, option in scored if option.loaded != lead.loaded), None)
        ambiguous = bool(
            rival
            and UNSURE[0] <= mass[True] <= UNSURE[1]
            and (lead if lead.loaded else rival).show == "define"
            and all(option.ranked and option.ranked.definition for option in (lead, rival))
        )
        senses = [
            replace(option.ranked, score=round(score, 2))
            for place, (score, option) in enumerate(scored)
            if option.ranked
            and (every_sense or option is lead or option is rival or (place < MOST_LISTED and score >= LEAST_LISTED))
        ]
        show = "define" if ambiguous else lead.show
        return Verdict(lead.way, show, ambiguous, (*senses, *self._rest) if every_sense else tuple(senses))
