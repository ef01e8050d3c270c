"""Wiktionary's records as entries, whether they came from a file or the API."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

import msgspec

from kg.sources.wiktionary.records import Record, RecordSense
from kg.sources.wiktionary.usage import gloss_and_notes, is_wanted, read_usage
from ontology.labels import in_order
from ontology.records import Entry, Form, Sense

_NOT_WORDS = {"", "character", "letter", "syllable", "prefix", "infix", "interfix", "affix", "root", "punct"}
_NOT_FORMS = {
    *("table-tags", "inflection-template", "class", "romanization", "canonical", "auxiliary", "classifier", "counter"),
    *("hanja", "obsolete", "archaic", "error-unrecognized-form", "diminutive", "augmentative"),
}

Word = tuple[str, str]


def word_of(record: Record) -> Word:
    """Letter case is ignored, so that *Frank* brings the plain senses of *frank* along."""
    return record.lang_code, record.word.lower()


def wanted_words(records: Iterable[Record]) -> set[Word]:
    return {word_of(record) for record in records if any(map(is_wanted, record.senses))}


def points_to(record: Record) -> set[Word]:
    """The words of which this one is a spelling or an inflection."""
    links = (link for sense in record.senses for link in (*sense.alt_of, *sense.form_of))
    return {(record.lang_code, link.word.lower()) for link in links}


def to_entries(records: Iterable[Record], wanted: set[Word]) -> Iterator[Entry]:
    """An entry for each record of a wanted word. A word that only respells a wanted one becomes its form."""
    kept: list[Record] = []
    spellings: dict[Word, list[str]] = {}
    for record in records:
        if record.pos in _NOT_WORDS:
            continue
        if word_of(record) in wanted:
            kept.append(record)
        elif all(map(_is_respelling, record.senses)):
            for word in points_to(record) & wanted:
                spellings.setdefault(word, []).append(record.word)
    meanings: dict[Word, list[Sense]] = {}
    entries = [(record, list(_senses(record, spellings.get(word_of(record), [])))) for record in kept]
    for record, senses in entries:
        meanings.setdefault(word_of(record), []).extend(sense for raw, sense in senses if not raw.alt_of)
    for record, senses in entries:
        # The plural of a wanted word is found as its form, with all of that word's senses.
        own = [(raw, sense) for raw, sense in senses if sense.labels or not _is_form_of(raw, record.lang_code, wanted)]
        if explained := tuple(_explain(raw, sense, record.lang_code, meanings) for raw, sense in own):
            yield Entry(record.word, record.lang_code, explained)


def _senses(record: Record, spellings: list[str]) -> Iterator[tuple[RecordSense, Sense]]:
    listed = (form for form in record.forms if form.form.strip("-") and _NOT_FORMS.isdisjoint(form.tags))
    forms = (
        *(Form(form.form, "variant" if "alternative" in form.tags else "inflection") for form in listed),
        *(Form(spelling, "variant") for spelling in spellings),
    )
    url = f"https://en.wiktionary.org/wiki/{quote(record.word.replace(' ', '_'))}"
    for raw in record.senses:
        gloss, notes = gloss_and_notes(raw)
        if gloss and not gloss.endswith(":"):  # a heading over subsenses is no definition
            labels, qualifier, frequency = read_usage(notes)
            examples = tuple(example.text for example in raw.examples if 0 < len(example.text) < 200)[:3]
            sense = Sense(
                gloss, record.pos, labels, qualifier, forms=forms, examples=examples, frequency=frequency, url=url
            )
            yield raw, sense


def _is_respelling(raw: RecordSense) -> bool:
    return bool(raw.alt_of) and read_usage(gloss_and_notes(raw)[1]).frequency == ""


def _is_form_of(raw: RecordSense, lang: str, wanted: set[Word]) -> bool:
    return any((lang, link.word.lower()) in wanted for link in raw.form_of)


def _explain(raw: RecordSense, sense: Sense, lang: str, meanings: dict[Word, list[Sense]]) -> Sense:
    """A bare "Alternative spelling of X" tells a reader nothing, so add the meaning of X that its labels fit."""
    senses = [meaning for link in raw.alt_of for meaning in meanings.get((lang, link.word.lower()), ())]
    fitting = (meaning for meaning in senses if not sense.loaded or meaning.loaded)
    meaning = max(fitting, key=lambda meaning: len(set(meaning.labels) & set(sense.labels)), default=None)
    if meaning is None:
        return sense
    definition = f"{sense.definition.rstrip('.')}: {meaning.definition}"
    return msgspec.structs.replace(sense, definition=definition, labels=in_order(sense.labels + meaning.labels))
