"""Linking a corpus to the graph or to a word list, and choosing among its mentions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

import msgspec

from enrich.enricher import Enricher, parse_langs
from kg.base import new_base
from kg.merge import merge
from kg.snapshot import lay_over, open_snapshot
from ontology.identifiers import entry_id, tidy
from ontology.labels import parse_labels
from ontology.posts import Mention
from ontology.records import Entry, Sense
from ontology.targets import parse_target, targets
from study.agreement.posts import PostFacts
from study.corpus.rows import Record
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

Linked = Iterator[tuple[Record, list[Mention]]]


def link(enricher: Enricher, records: Iterable[Record]) -> Linked:
    records, again = tee(records)
    for record, post in zip(records, enricher.enrich_many(record.post for record in again), strict=True):
        if post.error:
            raise record.error(post.error)
        yield record, post.mentions


def list_enricher(workspace: Workspace, entries: Iterable[Entry], langs: Sequence[str]) -> Enricher:
    """A linker for a word list alone, which never enters the graph."""
    snapshot = lay_over(new_base(merge([(Source("list", "lexicon"), iter(entries))])), ())
    return Enricher(workspace, lang=langs, all=True, snapshot=snapshot)


def whole_mention(enricher: Enricher, written: str) -> Mention | None:
    """The mention that spans all of a word or phrase, in any sense."""
    return next((each for each in enricher.enrich(written, all=True).mentions if each.text == written), None)


class Cues(dict[str, frozenset[str]]):
    """What a mention means here: `loaded` or `plain`, its labels, its target groups and the groups above them."""

    def of(self, mention: Mention) -> frozenset[str]:
        if not mention.senses or (mention.show == "hide" and mention.senses[0].score < 0.5):
            return frozenset()  # probably an ordinary use that no source lists
        if (sense := mention.senses[0].id) not in self:
            shown = msgspec.structs.replace(mention, show="mark")
            self[sense] = PostFacts.from_mentions("", [shown]).cues or frozenset()
        return self[sense]


class Selection:
    """The mentions that fit one of the terms, one of the labels and one of the target groups, where any are given.

    With none at all, those that a reader would see. `unlisted` holds the terms that the graph lacks.
    """

    def __init__(
        self,
        workspace: Workspace,
        langs: Sequence[str] = (),
        terms: Sequence[str] = (),
        labels: Sequence[str] = (),
        groups: Sequence[str] = (),
    ) -> None:
        snapshot, langs = open_snapshot(workspace), parse_langs(langs)
        senses = [sense for entry in snapshot.entries.values() if entry.lang in langs for sense in entry.senses]
        if not senses and not terms:
            raise GlossatorError(f"The graph has no terms in {', '.join(langs)}: see `glossator kg info` and --lang.")
        self._labels, self._groups = _labels(labels), _groups(groups, senses)
        self._cues = Cues()
        # A hidden mention may still be the term, or have the label, that was asked for.
        self.enricher = Enricher(workspace, lang=langs, all=bool(terms or labels or groups), snapshot=snapshot)
        self._entries: set[str] = set()
        self.unlisted: list[str] = []
        added = {}
        for term in map(tidy, terms):
            ids = {entry_id(lang, term) for lang in langs} & snapshot.entries.keys()
            if not ids and (mention := whole_mention(self.enricher, term)):
                ids = {mention.entry}
            if not ids:
                ids = {id := entry_id(langs[0], term)}
                added[id] = Entry(term, langs[0], (Sense(source="curator", id=id),), id)
                self.unlisted.append(term)
            self._entries |= ids
        if added:
            wider = replace(snapshot, entries=snapshot.entries | added)
            self.enricher = Enricher(workspace, lang=langs, all=True, snapshot=wider)

    def find(self, records: Iterable[Record]) -> Iterator[tuple[Record, list[str]]]:
        """Each post with the term of each chosen mention."""
        for record, mentions in link(self.enricher, records):
            yield record, [mention.term for mention in mentions if self._fits(mention)]

    def _fits(self, mention: Mention) -> bool:
        if self._entries and mention.entry not in self._entries:
            return False
        return all(not asked.isdisjoint(self._cues.of(mention)) for asked in (self._labels, self._groups) if asked)


def _labels(written: Sequence[str]) -> set[str]:
    loaded = {label for label in written if label.casefold() == "loaded"}
    try:
        return {*parse_labels(set(written) - loaded)[0], *map(str.casefold, loaded)}
    except ValueError as error:
        raise GlossatorError(f"{error}, loaded.") from error


def _groups(written: Sequence[str], senses: Iterable[Sense]) -> set[str]:
    known = dict.fromkeys([*targets(), *(target for sense in senses for target in sense.targets)])
    if unknown := [name for name in written if parse_target(name) not in known]:
        raise GlossatorError(f"There is no target group {unknown[0]!r:.40}: choose from {', '.join(known)}.")
    return set(map(parse_target, written))
