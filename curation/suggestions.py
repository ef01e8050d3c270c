"""The review queue: each term with its doubt, and the action that a few rules suggest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Literal, NamedTuple

from msgspec.structs import replace

from curation import changes
from curation.finding import draft_of
from curation.survey import Context, Survey, Use
from enrich.familiarity import COMMON, FAMILIAR, Familiarity
from kg.decisions import history
from kg.decisions.draft import Draft, spelling
from kg.snapshot import Snapshot
from ontology.decisions import Change, Decision
from ontology.labels import is_loaded
from ontology.version import __version__

PROGRAM = f"glossator {__version__}"

Remedy = Literal["prune", "define", "approve"]


class Fault(NamedTuple):
    """A sign of a bad link. `doubt` is a rough chance that a curator would change it, chosen and not fitted."""

    doubt: float
    remedy: Remedy
    why: str
    of_form: bool = False


_EVERYDAY = Fault(0.8, "prune", "an everyday word is defined, and its sense has no label")
_NAME = Fault(0.8, "prune", "it mostly has a capital in mid-sentence, as a name would, and no lexicon lists this sense")
_OWN_WORD = Fault(0.7, "prune", "this spelling is a word in its own right, linked by a guess or as another name", True)
_BLANK = Fault(0.5, "define", "it is underlined with no definition")
_UNSURVEYED = Fault(0.4, "approve", "check it: a common word, and nothing says how often it has this loaded sense")
_INDIRECT = Fault(0.3, "approve", "check it: it is linked by a guess at its spelling, or as another name")
_UNSURE = Fault(0.0, "approve", "check it: its senses compete, and context decides between them")
_SOUND = Fault(0.02, "approve", "nothing points to a fault")


@dataclass(frozen=True)
class Item:
    """A term's uses that no decision has settled, weightiest first. `weight` is mentions times doubt."""

    draft: Draft
    uses: list[Use]
    weight: float
    fault: Fault
    suggestion: Change | None
    deferred: bool

    @property
    def mentions(self) -> int:
        return sum(use.count for use in self.uses)

    @property
    def forms(self) -> list[tuple[str, int]]:
        counts: Counter[str] = Counter()
        for use in self.uses:
            counts[use.form] += use.count
        return counts.most_common()

    @property
    def contexts(self) -> list[Context]:
        """One from each use in turn."""
        return [context for context in chain(*zip_longest(*(use.contexts for use in self.uses))) if context]


def queue(survey: Survey, snapshot: Snapshot) -> list[Item]:
    """Most consequential first, with the deferred terms last."""
    decided: dict[str, list[Decision]] = {}
    for decision in history.standing(snapshot.decisions):
        decided.setdefault(snapshot.curated.home(decision.entry), []).append(decision)
    items = []
    for entry, uses in survey.uses.items():
        if draft := draft_of(snapshot, entry):
            decisions = decided.get(draft.entry.id, [])
            silenced = snapshot.curated.silenced.get(draft.entry.lang, ())
            unsettled = [
                use
                for use in uses
                if use.form not in silenced and not any(_settles(each, use, draft) for each in decisions)
            ]
            if unsettled and draft.live:
                deferred = [decision.order for decision in decisions if decision.action == "defer"]
                items.append((max(deferred, default=0), _item(draft, unsettled, survey.familiarity, bool(deferred))))
    return [item for _, item in sorted(items, key=lambda pair: (pair[0], -pair[1].weight, pair[1].draft.entry.id))]


def suggested(items: Iterable[Item]) -> list[Change]:
    return [item.suggestion for item in items if item.suggestion]


def _settles(decision: Decision, use: Use, draft: Draft) -> bool:
    if decision.action in ("defer", "override", "merge"):
        return False
    if decision.form:
        return spelling(decision.form) == use.form
    if decision.senses and not decision.always:
        named = [draft.senses[seen.id] for seen in decision.senses if seen.id in draft.senses]
        return use.sense in draft.pruned or any(sense.id == use.sense for sense in draft.with_twins(named))
    return decision.action != "add" or use.sense in draft.added


def _item(draft: Draft, uses: Sequence[Use], familiarity: Familiarity, deferred: bool) -> Item:
    weighed = []
    for use in uses:
        fault = _fault(use, draft, familiarity)
        weighed.append((use.unsure + (use.count - use.unsure) * fault.doubt, use, fault))
    weighed.sort(key=lambda each: (-each[0], each[1].form))
    weight = sum(each[0] for each in weighed)
    _, worst, fault = weighed[0]
    suggestion: Change | None = None
    if fault.remedy == "approve":
        suggestion = changes.about("approve", draft)
    elif fault.of_form:
        suggestion = changes.about_form("prune", draft, worst.form)
    elif fault.remedy == "prune":
        # Without its plain sense a word would be read as loaded, so a term that has both is left to a person.
        if fault is _EVERYDAY and any(sense.loaded for sense in draft.live):
            fault = _EVERYDAY._replace(remedy="approve", why=f"check it: {fault.why}, but it has a loaded sense too")
            suggestion = changes.about("approve", draft)
        else:
            senses = draft.with_twins([draft.senses[worst.sense]])
            suggestion = changes.about("prune", draft, senses if len(draft.meanings()) > 1 else ())
    suggestion = suggestion and replace(suggestion, reason=fault.why, suggested_by=PROGRAM)
    return Item(draft, [use for _, use, _ in weighed], weight, fault, suggestion, deferred)


def _fault(use: Use, draft: Draft, familiarity: Familiarity) -> Fault:
    mention = use.mention
    if mention.show == "hide" or use.sense not in draft.senses:
        return _UNSURE if use.unsure > 0.1 * use.count else _SOUND
    lead = mention.senses[0]
    is_surveyed = any(sense.model_written for sense in draft.with_twins([draft.senses[lead.id]]))
    is_from_reference = lead.source in ("wiktionary", "gsso", "dbpedia") and not is_surveyed
    is_everyday = not (lead.labels or mention.ambiguous) and use.zipf >= FAMILIAR and " " not in use.form
    is_other_name = not {"synonym", "short", "related"}.isdisjoint(mention.rules)
    is_guess = not {"swapped", "dropped", "respelt", "compound"}.isdisjoint(mention.rules)
    if is_guess and familiarity.is_word(use.form):
        return _OWN_WORD
    if is_other_name and mention.show == "define" and is_everyday:
        return _OWN_WORD
    if not lead.definition:
        return _BLANK
    if mention.show == "define" and is_from_reference:
        if is_everyday:
            return _EVERYDAY
        if is_loaded(lead.labels) and draft.entry.term.islower() and use.capitals > max(2, 0.6 * use.count):
            return _NAME
        if is_loaded(lead.labels) and use.zipf >= COMMON:
            return _UNSURVEYED
    if is_guess or is_other_name:
        return _INDIRECT
    return _UNSURE if use.unsure > 0.1 * use.count else _SOUND
