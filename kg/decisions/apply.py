"""Laying decisions over a base. One about a term beats one about a branch or a source; otherwise the later wins."""

import functools
from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from kg.base import Base
from kg.decisions.branches import Branches
from kg.decisions.curated import Curated, Notice, Override
from kg.decisions.draft import Draft, spelling
from kg.decisions.history import standing
from kg.merge import finish_sense
from ontology.decisions import Decision, Meaning
from ontology.identifiers import entry_id
from ontology.records import Entry, Form, Sense


class _Gone(Exception):
    """What a decision was about is not in the graph."""


def apply(base: Base, decisions: Sequence[Decision]) -> tuple[dict[str, Entry], Curated]:
    """The curated entries, by id. Those that no decision changes are the base's own objects."""
    live = standing(decisions)
    work = _Work(base, live)
    for decision in sorted(live, key=lambda decision: (not decision.concepts, decision.action == "override")):
        try:
            work.apply(decision)
        except _Gone as gone:
            work.curated.notices.append(Notice(decision, f"{gone}, so the decision waits until it returns"))
    return work.finish(), work.curated


class _Work:
    def __init__(self, base: Base, decisions: Sequence[Decision]) -> None:
        self.base = base
        self.curated = Curated()
        self._last_looked_at = {seen.id: decision.order for decision in decisions for seen in decision.senses}

    @functools.cached_property
    def _branches(self) -> Branches:
        return Branches(self.base.contents.concepts)

    def apply(self, decision: Decision) -> None:
        if decision.action == "allow":
            self._allow(decision)
        elif decision.concepts:
            self._branch(decision)
        elif decision.action == "override":
            self._override(decision)
        elif decision.action == "add" and decision.meaning:
            _add(self._draft(decision.entry, Entry(decision.term, decision.lang, (), decision.entry)), decision)
        elif decision.action == "merge" and decision.into:
            self._merge(decision)
        elif decision.action in _ON_A_TERM:
            draft = self._draft(decision.entry)
            if decision.action == "prune" and decision.entry != draft.entry.id and not decision.senses:
                decision = replace(decision, form=decision.form or decision.term)  # it has since become a form
            act = _on_a_form if decision.form else _ON_A_TERM[decision.action]
            act(draft, decision, self._senses(draft, decision))

    def finish(self) -> dict[str, Entry]:
        curated = self.curated
        for draft in curated.drafts.values():
            if not draft.live and any(decision.term for decision in draft.pruned.values()):
                curated.silenced.setdefault(draft.entry.lang, set()).add(spelling(draft.entry.term))
        # A pruned word must not come back as another entry's synonym.
        for entry in self.base.contents.entries:
            silenced = curated.silenced.get(entry.lang)
            if silenced and not silenced.isdisjoint(spelling(form.text) for form in entry.forms):
                self._draft(entry.id)
        entries = {id: entry for id, entry in self.base.entries.items() if id not in curated.merged}
        for id, draft in curated.drafts.items():
            if finished := draft.finish(curated.silenced.get(draft.entry.lang, ())):
                entries[id] = finished
            else:
                entries.pop(id, None)
        return entries

    def _draft(self, id: str, new: Entry | None = None) -> Draft:
        id = self.curated.home(id)
        if id not in self.curated.drafts:
            if not (entry := self.base.entries.get(id, new)):
                raise _Gone("no source has the term now")
            self.curated.drafts[id] = Draft(entry)
        return self.curated.drafts[id]

    def _senses(self, draft: Draft, decision: Decision) -> list[Sense]:
        """The senses that a decision is about, in their present wording, with those that say the same."""
        found = []
        for seen in decision.senses:
            if seen.id in draft.senses:
                found.append(draft.senses[seen.id])
            # To hide the wrong sense until someone looks is safer than to label or show it.
            elif sense := draft.reworded(seen, at_any_cost=decision.action == "prune"):
                found.append(sense)
                if self._last_looked_at.get(sense.id, 0) < decision.order:
                    problem = f"{seen.source} has reworded the sense, so the decision now covers “{sense.definition}”"
                    self.curated.notices.append(Notice(decision, problem))
        if decision.senses and not found:
            raise _Gone("no source has the sense now")
        return sorted(draft.with_twins(found), key=lambda sense: sense.id != found[0].id)

    def _allow(self, decision: Decision) -> None:
        if not any(credit.name == decision.source for credit in self.base.contents.credits):
            raise _Gone(f"there is no source {decision.source!r} now")
        allowed = set(decision.concepts)
        for entry in self.base.contents.entries:
            for sense in entry.senses:
                if sense.source == decision.source and sense.concept in allowed:
                    self._draft(entry.id).pruned.pop(sense.id, None)
                elif sense.source == decision.source:
                    self._draft(entry.id).pruned[sense.id] = decision

    def _branch(self, decision: Decision) -> None:
        if not any(iri in self._branches for iri in decision.concepts):
            raise _Gone("no source has the branch now")
        concepts = self._branches.below(decision.concepts)
        for entry in self.base.contents.entries:
            if ids := {sense.id for sense in entry.senses if sense.concept in concepts}:
                draft = self._draft(entry.id)
                senses = [sense for sense in draft.senses.values() if sense.id in ids or sense.same_as in ids]
                if decision.action == "keep":
                    draft.keep(senses)
                else:
                    draft.pruned |= {sense.id: decision for sense in senses}

    def _merge(self, decision: Decision) -> None:
        duplicate, draft = self._draft(decision.entry), self._draft(entry_id(decision.lang, decision.into))
        if duplicate is draft:  # two curators merged the pair, perhaps in opposite ways
            return
        for group in duplicate.meanings():
            same = [] if group[0].id in duplicate.pruned else draft.equivalents(group[0])
            leader, *twins = *same, *group
            draft.show_as(leader, twins)
        draft.pruned |= duplicate.pruned
        draft.added |= duplicate.added
        draft.dropped |= duplicate.dropped
        draft.forms |= duplicate.forms | {spelling(duplicate.entry.term): Form(duplicate.entry.term)}
        self.curated.merged[duplicate.entry.id] = draft.entry.id
        del self.curated.drafts[duplicate.entry.id]

    def _override(self, decision: Decision) -> None:
        override = Override(decision.form, decision.occurrence)
        if decision.senses:
            draft = self._draft(decision.entry)
            senses = [sense for sense in self._senses(draft, decision) if sense.id not in draft.pruned]
            if not senses:
                raise _Gone("the sense has been pruned")
            override = override._replace(entry=draft.entry.id, sense=draft.with_twins(senses)[0].id)
        self.curated.overrides.setdefault(decision.post, []).append(override)


def _prune(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    took_plain = any(not sense.loaded and sense.id not in draft.pruned for sense in senses)
    draft.pruned |= {sense.id: decision for sense in senses or draft.live}
    if took_plain and all(sense.loaded for sense in draft.live):
        draft.keep(draft.live)  # or the linker would suppose an ordinary use that no source lists


def _keep(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    """Keeping a term does not bring back the senses that were pruned one by one, unless no other is left."""
    singly = {id for id, pruning in draft.pruned.items() if pruning.senses}
    others = [sense for sense in draft.senses.values() if sense.id not in singly]
    draft.keep(senses or others or list(draft.senses.values()), always=decision.always)


def _on_a_form(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    key = spelling(decision.form)
    if decision.action == "prune":
        draft.forms.pop(key, None)
        draft.dropped[key] = decision
    else:
        draft.dropped.pop(key, None)
        draft.forms[key] = Form(decision.form, "kept")


def _define(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    """The new wording takes the old one's place and number, and the old one stands behind it."""
    old, new = senses[0], decision.meaning or Meaning()
    frequency = next((sense.frequency for sense in senses if sense.frequency not in ("", "obsolete")), "")
    forms = tuple(dict.fromkeys(form for sense in senses for form in sense.forms))
    sense = replace(old, definition=new.definition, url=new.url, license=new.license, frequency=frequency, forms=forms)
    sense = _finished(replace(sense, kind="word", ruling=old.ruling or "show"), draft, new)
    draft.show_as(sense, senses)
    draft.pruned.pop(sense.id, None)
    if old.id in draft.added:
        draft.added = draft.added - {old.id} | {sense.id}


def _label(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    new = decision.meaning or Meaning()
    for old in senses:
        sense = replace(old, labels=new.labels, qualifier=new.qualifier, targets=new.targets)
        draft.senses[old.id] = replace(sense, ruling=old.ruling or "show") if sense.loaded > old.loaded else sense


def _merge_senses(draft: Draft, decision: Decision, senses: list[Sense]) -> None:
    if senses:
        draft.show_as(senses[0], senses)


def _add(draft: Draft, decision: Decision) -> None:
    new = decision.meaning or Meaning()
    sense = _finished(Sense(**asdict(new)), draft, new)
    sense = draft.senses.get(sense.id, sense) if new.source != "curator" else sense
    twins = draft.with_twins([draft.senses[sense.id]]) if sense.id in draft.senses else draft.equivalents(sense)
    if not sense.frequency:
        sense = replace(sense, frequency=next((twin.frequency for twin in twins if twin.frequency), ""))
    draft.show_as(sense, twins)
    draft.keep([draft.senses[sense.id]], always=decision.always)
    draft.added.add(sense.id)


def _finished(sense: Sense, draft: Draft, meaning: Meaning) -> Sense:
    return finish_sense(sense, draft.entry.id, meaning.source, "NOASSERTION")


_ON_A_TERM: dict[str, Callable[[Draft, Decision, list[Sense]], None]] = {
    "prune": _prune,
    "keep": _keep,
    "add": _on_a_form,
    "define": _define,
    "label": _label,
    "merge": _merge_senses,
}
