"""The senses of a written form as a reader would see them: each meaning once, with its prior and visibility."""

from typing import get_args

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

_EVERYDAY = 7.0


class Option(msgspec.Struct, gc=False, eq=False):
    """A sense as a reader would see it, with those that say the same. No `senses` is an unlisted ordinary use."""

    way: Way
    senses: list[Sense]
    prior: float
    show: Show = "hide"
    loaded: bool = False
    ranked: RankedSense | None = None


def list_options(
    keys: Keys, ways: list[Way], familiarity: Familiarity, chosen: frozenset[str], holds_term: bool
) -> list[Option]:
    """Likeliest first. `holds_term` says that this is a phrase with another term inside it."""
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
    zipfs = {id(way): _term_zipf(keys, way, familiarity, holds_term) for way in ways}
    for option in options.values():
        if option.senses:
            _describe(option, zipfs[id(option.way)], chosen)
    for kind in (True, False):  # a sense that a curator ruled on takes the weight of the others of its kind
        rivals = [option for option in options.values() if option.loaded == kind]
        ruled = [option for option in rivals if any(sense.ruling for sense in option.senses)]
        for option in rivals if ruled else ():
            if option not in ruled:
                ruled[0].prior += option.prior
                option.prior *= 1e-9
    return sorted(_without_blanks(list(options.values()), chosen), key=lambda option: -option.prior)


def _term_zipf(keys: Keys, way: Way, familiarity: Familiarity, holds_term: bool) -> float:
    """A reader who knows a word knows its plural. A phrase with a label is taken to be unfamiliar."""
    if len(keys) > 1 and any(set(sense.labels) - {"identity", "dated"} for sense in way.senses):
        return 0
    if " " in way.form.replace("-", " ") and any(sense.model_written and not sense.labels for sense in way.senses):
        return _EVERYDAY if holds_term else 0  # "guinea pig" is listed only to keep its words from being misread
    return max(min(map(familiarity.zipf, words), default=0) for words in (keys, term_keys(way.form)))


def _describe(option: Option, zipf: float, chosen: frozenset[str]) -> None:
    lead = option.senses[0]
    option.loaded, option.show = lead.loaded, visibility(option.way, lead, zipf, chosen)
    ranked = RankedSense.from_sense(lead, 0)
    for twin in option.senses[1:]:
        option.show = min(option.show, visibility(option.way, twin, zipf, chosen), key=get_args(Show).index)
        labels = in_order([*ranked.labels, *(label for label in twin.labels if label != "dated")])
        ranked = replace(ranked, labels=labels, targets=tuple(dict.fromkeys(ranked.targets + twin.targets)))
    option.ranked = ranked


def _without_blanks(options: list[Option], chosen: frozenset[str]) -> list[Option]:
    """A sense with no definition lends its weight to one of its kind that has."""
    kept = []
    for option in options:
        if option.ranked is None or option.ranked.definition:
            kept.append(option)
            continue
        heirs = [
            other for other in options if other.loaded == option.loaded and other.ranked and other.ranked.definition
        ]
        if not heirs:
            kept.append(option)
        elif (
            option.senses[0].source in chosen or option.senses[0].ruling
        ):  # the user listed the word, so it is at least underlined
            heirs[0].prior += option.prior
            for heir in heirs:
                heir.show = "mark" if heir.show == "hide" else heir.show
    return kept
