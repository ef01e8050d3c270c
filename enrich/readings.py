"""What a written form can mean, and the verdict once its senses have chances."""

import functools
from operator import itemgetter

import msgspec
from msgspec.structs import replace

from enrich.options import Option
from enrich.patterns import Keys, Way
from ontology.posts import RankedSense, Show

STEPS = 50  # chances are counted in steps, a byte for each option, so that verdicts can be remembered
UNSURE = (0.35, 0.7)  # between these chances of a loaded sense, the reader is shown both readings
UNREACHABLE = 0.001  # a sense with a smaller prior never leads
MOST_OPTIONS = 8  # ranked by context; the rest keep their order behind them
MOST_LISTED = 4
LEAST_LISTED = 0.05

_SCORE = itemgetter(0)


class Verdict(msgspec.Struct, frozen=True, gc=False):
    way: Way
    show: Show
    ambiguous: bool
    senses: tuple[RankedSense, ...]


class Reading:
    """The options of one written form, likeliest first.

    is_weak: no context could make it shown, and it gives way to any term inside it
    needs_context: what the reader sees depends on the words around it
    usual: the options' chances before any context
    """

    def __init__(self, keys: Keys, options: list[Option]) -> None:
        # Ranking needs both kinds, however many senses the commoner kind has.
        loaded, plain = ([option for option in options if option.loaded == kind] for kind in (True, False))
        ranked = list(dict.fromkeys([*loaded[:3], *plain[:1], *options]))[:MOST_OPTIONS]
        self.options = [option for option in options if option in ranked]
        self.rest = [option.ranked for option in options if option not in ranked and option.ranked]
        total = sum(option.prior for option in self.options)
        self.priors = [option.prior / total for option in self.options]
        self.usual = bytes(round(prior * STEPS) for prior in self.priors)
        self.loaded_share = sum(option.prior for option in self.options if option.loaded) / total
        shows = [option.show for option, prior in zip(self.options, self.priors, strict=True) if prior >= UNREACHABLE]
        is_set_phrase = len(keys) > 1 and any(
            sense.kind == "title" or (sense.kind == "word" and not sense.labels) for sense in options[0].senses
        )
        self.is_weak = set(shows) == {"hide"} and not is_set_phrase
        self.needs_context = len(shows) > 1 and set(shows) != {"mark"}


@functools.lru_cache(maxsize=30_000)
def verdict(reading: Reading, chances: bytes, every_sense: bool) -> Verdict:
    """Loaded and plain senses compete as kinds. The best of each kind scores the chance of its whole kind."""
    options = list(zip(reading.options, chances, strict=False))
    mass, best, total = [0, 0], [1, 1], sum(chances)
    for option, chance in options:
        if chance:
            mass[option.loaded] += chance
            if chance > best[option.loaded]:
                best[option.loaded] = chance
    scored = [(chance and chance / best[one.loaded] * mass[one.loaded] / total, one) for one, chance in options]
    scored.sort(key=_SCORE, reverse=True)
    lead, rival = scored[0][1], None
    for _, option in scored:
        if option.loaded != lead.loaded:
            rival = option
            break
    ambiguous = bool(
        rival
        and UNSURE[0] <= mass[True] / total <= UNSURE[1]
        and (lead if lead.loaded else rival).show == "define"
        and all(option.ranked and option.ranked.definition for option in (lead, rival))
    )
    show = "define" if ambiguous else lead.show
    if show == "hide" and not every_sense:
        return Verdict(lead.way, show, ambiguous, ())
    senses = [
        replace(option.ranked, score=_rounded(score))
        for place, (score, option) in enumerate(scored)
        if option.ranked
        and (every_sense or option is lead or option is rival or (place < MOST_LISTED and score >= LEAST_LISTED))
    ]
    return Verdict(lead.way, show, ambiguous, (*senses, *reading.rest) if every_sense else tuple(senses))


@functools.lru_cache(maxsize=10_000)
def _rounded(score: float) -> float:
    """Rounding to decimals is slow, and scores recur."""
    return round(float(score), 2)
