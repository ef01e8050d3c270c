"""The words that annotators marked, as proposals for a curator."""

import re
from collections.abc import Iterable, Iterator

from curation.sheets import Proposal
from curation.survey import Context
from curation.wording import counted
from ontology.decisions import Meaning
from study.agreement.dataset import Dataset
from study.corpus.marked import NO_GROUP, MarkedTerm


def from_marked(terms: Iterable[MarkedTerm], data: Dataset, lang: str) -> Iterator[Proposal]:
    """Those that the graph lacks, each aimed at the groups for which it was marked at least half the time."""
    for term in terms:
        if term.in_graph:
            continue
        groups = sorted(term.groups, key=lambda group: (-term.share(group), group))
        why = "marked by " + ", ".join(
            f"{counted(term.annotators(group), 'annotator')} for {group}" for group in groups
        )
        aimed = tuple(group for group in groups if group != NO_GROUP and term.share(group) >= 0.5)
        pattern = re.compile(rf"(?<!\w){re.escape(term.term)}(?!\w)", re.IGNORECASE)
        texts = (data.posts[post].text or "" for post in sorted({marking.post for marking in term.markings}))
        contexts = [Context(found.string, *found.span()) for found in map(pattern.search, texts) if found]
        yield Proposal(term.term, lang, "add", why, Meaning(targets=aimed), len(term.markings), contexts)
