"""Scoring posts with an emotion lexicon that the user supplies, such as the NRC's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from enrich.enricher import parse_langs
from kg.sources.lexicon_table import FIELDS
from kg.sources.wiktionary.api import language_name
from ontology.identifiers import entry_id
from ontology.records import Entry, Sense
from study.agreement.cells import BLANKS
from study.agreement.spelling import fold, is_number, label_key
from study.corpus.linking import link, list_enricher
from study.corpus.rows import Record
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tables import as_text, open_table

_EMOTION = ("emotion", "affect", "affect dimension", "category")


def emotion_scores(
    records: Iterable[Record], path: Path, workspace: Workspace, langs: Sequence[str]
) -> Iterator[dict[str, float]]:
    """For each post, the sum of its words' scores for each emotion. Inflected words count too."""
    lang = parse_langs(langs[:1])[0]
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    entries = {}
    for word, emotion, score in _read(path, lang):
        if word and score:
            own = scores[id := entry_id(lang, word)]
            own[emotion] = max(own.get(emotion, score), score)  # a translated lexicon repeats words
            entries[id] = Entry(word, lang, (Sense(),))
    if not entries:
        raise GlossatorError(f"{path} gives no word a score: it needs a column `word`, and one for each emotion.")
    emotions = {emotion for own in scores.values() for emotion in own}
    for _, mentions in link(list_enricher(workspace, entries.values(), [lang]), records):
        sums = dict.fromkeys(emotions, 0.0)
        for mention in mentions:
            for emotion, score in scores[mention.entry].items():
                sums[emotion] += score
        yield sums


def _read(path: Path, lang: str) -> Iterator[tuple[str, str, float]]:
    """A row is a word, an emotion and a score, with or without a header; or a word and a column for each emotion."""
    names = (f"{language_name(lang)} word", *FIELDS["term"])
    with open_table(path, expect=[*names, *_EMOTION], format="csv" if ".txt" in path.suffixes else None) as table:
        rows = [(row.number, {name: fold(as_text(row.cells.get(name))) for name in table.columns}) for row in table]
        word, emotion = table.find(*names), table.find(*_EMOTION)
        if len(table.columns) == 3 and is_number(table.columns[2]):  # the header is the first word's row
            word, emotion, _ = table.columns
            rows.append((1, {name: fold(name) for name in table.columns}))
        if word is None:
            raise GlossatorError(f"{path} has no column `word`: give that name to the column of words.")
    others = [name for name in table.columns if name not in (word, emotion)]
    numeric = [
        name
        for name in others
        if sum(is_number(cells[name]) - 0.5 for _, cells in rows if cells[name] not in BLANKS) > 0
    ]
    if emotion and len(numeric) > 1:
        raise GlossatorError(f"{path} has a column of emotions and several of numbers: keep only the score.")
    for number, cells in rows:
        cells |= {name: "" for name in numeric if cells[name] in BLANKS}
        if emotion and not numeric:
            yield cells[word], cells[emotion], 1
        for name in numeric:
            if cells[name] and not is_number(cells[name]):
                raise GlossatorError(f"{path}, row {number}: {cells[name]!r:.40} is not a score.")
            yield cells[word], cells[emotion] if emotion else fold(name), float(label_key(cells[name] or "0"))
