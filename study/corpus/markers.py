"""Linguistic markers of extreme speech, after Baider and Gregoriou. The words are in markers.tsv, and model-written."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from enrich.enricher import parse_langs
from kg.sources.lexicon_table import read_table
from study.agreement.posts import term_key
from study.corpus.linking import link, list_enricher
from study.corpus.rows import Cells, Record
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

LEXICON = Path(__file__).with_suffix(".tsv")
PRONOUNS = ("us", "them")
NONE = "none"  # marks nothing, and keeps the words inside it from marking: "oh my god"


class Span(NamedTuple):
    start: int
    end: int
    text: str
    marker: str


class Markers:
    """`names` are the markers that can be found. A lexicon has the columns `term` and `marker`."""

    def __init__(
        self, workspace: Workspace, langs: Sequence[str] = (), *, pronouns: bool = False, lexicon: Path | None = None
    ) -> None:
        langs = parse_langs(langs)
        source = Source("markers", "lexicon", langs=langs, columns={"definition": "marker"})
        entries = [entry for entry in read_table(lexicon or LEXICON, source) if entry.lang in langs]
        if not entries:
            raise NoMarkersError(f"There are no markers in {', '.join(langs)}: give your own with --markers FILE.")
        found = (term_key(sense.definition) for entry in entries for sense in entry.senses)
        self.names = [name for name in dict.fromkeys(found) if name not in ("", NONE, *(() if pronouns else PRONOUNS))]
        self._enricher = list_enricher(workspace, entries, langs)
        self._of = {
            id: [name for name in self.names if any(term_key(sense.definition) == name for sense in entry.senses)]
            for id, entry in self._enricher.snapshot.entries.items()
        }

    def find(self, records: Iterable[Record]) -> Iterator[tuple[Record, list[Span]]]:
        for record, mentions in link(self._enricher, records):
            yield record, [Span(m.start, m.end, m.text, name) for m in mentions for name in self._of[m.entry]]

    def rows(self, records: Iterable[Record]) -> Iterator[Cells]:
        """Each row with a count of each marker, and their spans."""
        for record, spans in self.find(records):
            counts = Counter(span.marker for span in spans)
            added = {f"marker_{name}": counts[name] for name in self.names}
            yield record.cells | added | {"glossator_markers": [span._asdict() for span in spans]}


class NoMarkersError(GlossatorError):
    pass
