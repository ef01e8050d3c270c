"""From what a curator asks for to the change that the log records. Each function checks its request first."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from curation.finding import draft_of, find_branch, find_meaning, find_term, parse_lang
from enrich.overrides import occurrences
from kg.decisions.draft import ALIKE, Draft, likeness, spelling
from kg.snapshot import Snapshot
from kg.sources.lexicon_table import LONGEST_TERM
from ontology.decisions import Action, Change, Meaning, post_key
from ontology.identifiers import entry_id, tidy
from ontology.labels import parse_labels
from ontology.records import Form, Sense
from ontology.targets import named_in, parse_target
from workspace.errors import GlossatorError, LimitError

LONGEST_DEFINITION = 5000


def about(
    action: Action, draft: Draft, senses: Sequence[Sense] = (), new: Meaning | None = None, *, always: bool = False
) -> Change:
    """A change to a term, or to these senses of it."""
    entry = draft.entry
    return Change(action, entry.term, entry.lang, tuple(map(draft.seen, senses)), always=always, meaning=new)


def about_form(action: Literal["prune", "keep", "add"], draft: Draft, form: str) -> Change:
    return replace(about(action, draft), form=_term(form))


def about_branch(action: Literal["prune", "keep"], snapshot: Snapshot, name: str) -> Change:
    iri, label = find_branch(snapshot, name)
    return Change(action, concepts=(iri,), branch=label or iri)


def ruling(
    action: Literal["prune", "keep"],
    snapshot: Snapshot,
    term: str,
    lang: str | None = None,
    senses: Sequence[str] = (),
    forms: Sequence[str] = (),
    always: bool = False,
) -> list[Change]:
    """Prune or keep a term, or only the senses or forms named."""
    draft = find_term(snapshot, term, lang)
    if not (senses or forms) and entry_id(draft.entry.lang, term) in snapshot.curated.merged:
        forms = [term]  # a merged duplicate is a form now
    if forms:
        return [about_form(action, draft, form) for form in forms]
    names: Sequence[str | None] = senses or [None] * always
    return [about(action, draft, [each for name in names for each in find_meaning(draft, name)], always=always)]


def meaning(
    definition: str = "",
    labels: Iterable[str] = (),
    targets: Iterable[str] = (),
    forms: Iterable[str] = (),
    url: str = "",
    license: str = "",
) -> Meaning:
    if len(definition) > LONGEST_DEFINITION:
        raise LimitError(f"A definition may have at most {LONGEST_DEFINITION:,} characters: shorten it.")
    try:
        parsed, qualifier = parse_labels(labels)
    except ValueError as error:
        raise GlossatorError(f"{error}.") from error
    groups = tuple(filter(None, map(parse_target, targets)))
    kept = tuple(Form(_term(form), "kept") for form in forms)
    return Meaning(tidy(definition), parsed, qualifier, groups, kept, url=url, license=license)


def add(snapshot: Snapshot, term: str, lang: str | None, new: Meaning, *, always: bool = False) -> list[Change]:
    """A new term or sense; or, given only forms, new ways to write a term that the graph has."""
    change = Change("add", _term(term), parse_lang(lang), meaning=new, always=always)
    draft = draft_of(snapshot, change.entry)
    is_repeat = any(decision.entry == change.entry and decision.meaning == new for decision in snapshot.decisions)
    if not draft or new.definition or is_repeat:
        return [change]
    if new.forms and new == Meaning(forms=new.forms):
        return [about_form("add", draft, form.text) for form in new.forms]
    raise GlossatorError(f"The graph has {term!r} already: give a definition to add a sense, or use `keep` or `label`.")


def define(draft: Draft, senses: Sequence[Sense], definition: str, url: str = "", license: str = "") -> Change:
    new, old = meaning(definition), senses[0]
    if not new.definition:
        raise GlossatorError("The definition is empty; to remove a sense, prune it.")
    if not (url or license) and likeness(old.definition, new.definition) >= ALIKE:
        url, license = old.url, old.license  # an edited definition is still its source's work
    return about("define", draft, senses, replace(new, url=url, license=license))


def label(draft: Draft, senses: Sequence[Sense], labels: Iterable[str], targets: Iterable[str] | None) -> Change:
    """With no `targets`, a sense that stays loaded keeps its own, and one that becomes loaded gets those it names."""
    new, old = meaning(labels=labels, targets=targets or ()), senses[0]
    is_loaded = Sense(labels=new.labels).loaded
    if targets is None and (is_loaded or "identity" in new.labels):
        known = tuple(dict.fromkeys(target for sense in senses for target in sense.targets))
        new = replace(new, targets=known or named_in(old.definition[:120]))
    return about("label", draft, senses, new)


def merge(duplicate: Draft, into: Draft) -> Change:
    if duplicate.entry.id == into.entry.id:
        raise GlossatorError(f"Both names lead to the term {into.entry.term!r} already.")
    if duplicate.entry.lang != into.entry.lang:
        raise GlossatorError("Terms in different languages cannot be merged.")
    return replace(about("merge", duplicate), into=into.entry.term)


def merge_senses(draft: Draft, meanings: Sequence[Sequence[Sense]]) -> Change:
    if len({senses[0].id for senses in meanings}) < 2:
        raise GlossatorError("Name two terms to merge, or one term with two or more different --sense numbers.")
    return about("merge", draft, [sense for senses in meanings for sense in senses])


def dismiss(word: str, lang: str | None) -> Change:
    return Change("dismiss", _term(word), parse_lang(lang))


def override(text: str, start: int, end: int, draft: Draft | None = None, senses: Sequence[Sense] = ()) -> Change:
    """Give one span of a post these senses, or hide it if there are none."""
    if draft and senses and senses[0].id in draft.pruned:
        raise GlossatorError(f"That sense of {draft.entry.term!r} is pruned: keep it first.")
    form = " ".join(text[start:end].split())
    occurrence = sum(earlier_end <= start for _, earlier_end in occurrences(form, text))
    term, lang = (draft.entry.term, draft.entry.lang) if draft else ("", "")
    seen = tuple(map(draft.seen, senses)) if draft else ()
    return Change("override", term, lang, seen, form, post=post_key(text), occurrence=occurrence)


def _term(written: str) -> str:
    if not spelling(written):
        raise GlossatorError("The term or form is empty.")
    if len(written) > LONGEST_TERM:
        raise LimitError(f"A term or form may have at most {LONGEST_TERM} characters.")
    return tidy(written)
