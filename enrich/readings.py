"""What a written form can mean, and the verdict once its senses have probabilities."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from enrich.familiarity import Familiarity
from enrich.patterns import Keys, Way
from enrich.priors import weigh
from enrich.visibility import visibility
from enrich.words import term_keys
from ontology.labels import in_order
from ontology.posts import RankedSense, Show
from ontology.records import Sense

# Between these probabilities of a loaded sense, the reader is shown both readings.
UNSURE = (0.35, 0.7)
MOST_OPTIONS = 8  # ranked by context; the rest keep their order behind them
MOST_LISTED = 4
LEAST_LISTED = 0.05
_UNREACHABLE = 0.001  # no context lifts a sense with a smaller prior to the top


class Option(msgspec.Struct, gc=False):
    """A sense as a reader would see it, with those that say the same. No `senses` is an unlisted ordinary use."""

    way: Way
    senses: list[Sense]
    prior: float
    show: Show = "hide"
    loaded: bool = False
    ranked: RankedSense | None = None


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

    def __init__(self, keys: Keys, ways: list[Way], familiarity: Familiarity, chosen: frozenset[str]) -> None:
        options = _options(keys, ways, familiarity, chosen)
        # Ranking needs both kinds, however many senses the commoner kind has.
        first = [option for option in options if option.loaded][:3] + [
            option for option in options if not option.loaded
        ][:1]
        ranked = {
            id(option) for option in [*first, *(o for o in options if all(o is not f for f in first))][:MOST_OPTIONS]
        }
        self.options = [option for option in options if id(option) in ranked]
        self._rest = [option.ranked for option in options if id(option) not in ranked and option.ranked]
        total = sum(option.prior for option in self.options)
        self.priors = [option.prior / total for option in self.options]
        viable = [option for option, prior in zip(self.options, self.priors, strict=True) if prior >= _UNREACHABLE]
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


def _options(keys: Keys, ways: list[Way], familiarity: Familiarity, chosen: frozenset[str]) -> list[Option]:
    weighed = sorted(weigh(keys, ways, familiarity, chosen), key=lambda item: -item[2])
    present = {sense.id for _, sense, _ in weighed if sense}
    options: dict[str, Option] = {}
    seen = set()
    for way, sense, weight in weighed:
        if sense is None:
            options.setdefault("", Option(way, [], 0)).prior += weight
        elif sense.id not in seen:
            seen.add(sense.id)
            leader = sense.same_as if sense.same_as in present else sense.id
            option = options.setdefault(leader, Option(way, [], 0))
            option.prior += weight
            option.senses.insert(0 if sense.id == leader else len(option.senses), sense)
    for option in options.values():
        if option.senses:
            _describe(option, _term_zipf(keys, option.way, familiarity), chosen)
    return sorted(_without_blanks(list(options.values()), chosen), key=lambda option: -option.prior)


def _term_zipf(keys: Keys, way: Way, familiarity: Familiarity) -> float:
    """A reader who knows a word knows its plural. A phrase with a label is taken to be unfamiliar."""
    if len(keys) > 1 and any(set(sense.labels) - {"identity", "dated"} for sense in way.senses):
        return 0
    return max(min(map(familiarity.zipf, words), default=0) for words in (keys, term_keys(way.form)))


def _describe(option: Option, zipf: float, chosen: frozenset[str]) -> None:
    lead = option.senses[0]
    shows = {visibility(option.way, sense, zipf, chosen) for sense in option.senses}
    option.show = "define" if "define" in shows else "mark" if "mark" in shows else "hide"
    option.loaded = lead.loaded
    labels = in_order(label for sense in option.senses for label in sense.labels if sense is lead or label != "dated")
    targets = tuple(dict.fromkeys(target for sense in option.senses for target in sense.targets))
    option.ranked = RankedSense(
        lead.id, lead.definition, labels, lead.qualifier, targets, 0, lead.source, lead.url, lead.license,
        model_written=lead.source == "starter",
    )  # fmt: skip


def _without_blanks(options: list[Option], chosen: frozenset[str]) -> list[Option]:
    """A sense with no definition lends its weight to one of its kind that has."""
    kept = []
    for option in options:
        is_blank = option.ranked is not None and not option.ranked.definition
        heirs = [
            other for other in options if other.loaded == option.loaded and other.ranked and other.ranked.definition
        ]
        if not (is_blank and heirs):
            kept.append(option)
        elif (
            option.senses[0].source in chosen or option.senses[0].ruling
        ):  # the user listed the word, so it is at least underlined
            heirs[0].prior += option.prior
            for heir in heirs:
                heir.show = "mark" if heir.show == "hide" else heir.show
    return kept
