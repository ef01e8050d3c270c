"""One entry while decisions are applied to it."""

import unicodedata
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from msgspec.structs import replace

from kg.equivalence import link_equivalents
from ontology.decisions import Decision, Seen, short_id
from ontology.records import Entry, Form, Sense

ALIKE = 0.5  # the share of their words that two wordings of one meaning have in common


def spelling(text: str) -> str:
    """What two forms share if they differ only in letter case, hyphens or spacing."""
    text = unicodedata.normalize("NFC", text).casefold()
    return " ".join(text.replace("-", " ").replace("_", " ").replace("’", "'").split())


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold().split(), other.casefold().split()).ratio()


class Draft:
    """Pruned senses stay here, so that they keep their numbers and a later decision can bring them back.

    pruned:  sense ids, each with the decision that pruned it
    added:   the ids of the senses that curators added
    forms:   what curators added or kept, by spelling
    dropped: the spellings that they pruned
    """

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.senses = {sense.id: sense for sense in entry.senses}
        self.pruned: dict[str, Decision] = {}
        self.added: set[str] = set()
        self.forms: dict[str, Form] = {}
        self.dropped: dict[str, Decision] = {}

    @property
    def live(self) -> list[Sense]:
        return [sense for sense in self.senses.values() if sense.id not in self.pruned]

    def meanings(self) -> list[list[Sense]]:
        """Senses that say the same thing, together, with the one that readers see first."""
        groups: dict[str, list[Sense]] = {}
        for sense in self.senses.values():
            groups.setdefault(self._leader(sense), []).append(sense)
        return [
            sorted(group, key=lambda sense: (sense.id in self.pruned, sense.id != leader))
            for leader, group in groups.items()
        ]

    def with_twins(self, senses: Iterable[Sense]) -> list[Sense]:
        leaders = set(map(self._leader, senses))
        return [sense for group in self.meanings() if self._leader(group[0]) in leaders for sense in group]

    def _leader(self, sense: Sense) -> str:
        return sense.same_as if sense.same_as in self.senses else sense.id

    def seen(self, sense: Sense) -> Seen:
        others = (each.id for each in self.senses.values() if each.source == sense.source and each.id != sense.id)
        return Seen(sense.id, sense.source, sense.definition, sense.concept, tuple(map(short_id, others)))

    def reworded(self, seen: Seen, *, at_any_cost: bool) -> Sense | None:
        """The sense that has taken the place of one that is gone: new, from the same source, and most like it."""

        def fit(sense: Sense) -> float:
            return bool(seen.concept and sense.concept == seen.concept) + likeness(seen.gloss, sense.definition)

        new = (
            sense
            for sense in self.senses.values()
            if sense.source == seen.source and short_id(sense.id) not in seen.others and sense.id not in self.added
        )
        best = max(new, key=fit, default=None)
        return best if best and (at_any_cost or fit(best) >= ALIKE) else None

    def keep(self, senses: Iterable[Sense], *, always: bool = False) -> None:
        if always:
            self.senses |= {id: replace(old, ruling="show") for id, old in self.senses.items() if old.ruling == "lead"}
        for sense in senses:
            self.pruned.pop(sense.id, None)
            self.senses[sense.id] = replace(sense, ruling="lead" if always else sense.ruling or "show")

    def show_as(self, leader: Sense, twins: Iterable[Sense]) -> None:
        self.senses |= {twin.id: replace(twin, same_as=leader.id) for twin in twins}
        self.senses[leader.id] = replace(leader, same_as="")

    def equivalents(self, sense: Sense) -> list[Sense]:
        """The senses that already say what this one says."""

        def is_same(other: Sense) -> bool:
            if sense.definition and (sense.definition, sense.loaded) == (other.definition, other.loaded):
                return True
            return bool(link_equivalents([replace(each, same_as="") for each in (sense, other)])[1].same_as)

        return self.with_twins([other for other in self.live if other.id != sense.id and is_same(other)][:1])

    def finish(self, silenced: Collection[str]) -> Entry | None:
        """The entry as readers get it. `silenced` holds the spellings of the terms that were pruned whole."""
        if not self.live:
            return None
        groups = ([sense for sense in group if sense.id not in self.pruned] for group in self.meanings())
        leaders = {sense.id: group[0].id for group in groups for sense in group}
        leading = self._leading()
        senses = tuple(
            replace(
                sense,
                forms=self._forms(sense, silenced),
                same_as="" if leaders[sense.id] == sense.id else leaders[sense.id],
                ruling="lead" if sense.id in leading else sense.ruling,
            )
            for sense in self.live
        )
        return self.entry if senses == self.entry.senses else replace(self.entry, senses=senses)

    def _leading(self) -> set[str]:
        """Added definitions come first, unless that would settle what only context can: loaded or plain."""
        live = self.live
        own = [sense for sense in live if sense.id in self.added and sense.definition]
        kinds = {sense.loaded for sense in own}
        if any(sense.ruling == "lead" or sense.loaded not in kinds for sense in live):
            return set()
        return {sense.id for sense in own}

    def _forms(self, sense: Sense, silenced: Collection[str]) -> tuple[Form, ...]:
        def stays(form: Form) -> bool:
            key = spelling(form.text)
            # Whoever keeps a sense does not mean it to appear under every name that is merely related.
            is_stray = form.kind == "related" and sense.ruling
            return not (is_stray or key in self.dropped or key in self.forms or key in silenced)

        return (*filter(stays, sense.forms), *self.forms.values())
