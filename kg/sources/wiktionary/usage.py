"""Wiktionary's usage labels as ours, and which senses earn a word its place in the graph."""

import functools
import re
from typing import NamedTuple

from kg.sources.wiktionary.records import RecordSense
from ontology.labels import Frequency, in_order, is_loaded

_LABELS = {
    "slur": r"\bslur",
    "derogatory": r"derogat|pejorat|disparag|contempt|\binsult|term of abuse",
    "offensive": r"(?<!in)offensive|\b(?:racist|sexist|homophobic|transphobic|antisemitic|ableist)\b",
    "coded": r"dog.?whistle|\bcoded\b|alt.right|white.supremac|neo.nazi",
    "vulgar": r"vulgar|coarse|obscene",
    "slang": r"slang|4chan|manosphere",
    "reclaimed": r"reclaimed|reappropriat",
    "dated": r"\bdated|archaic|obsolete",
}
_LABELLED = re.compile(r"\(((?:[^()]++|\([^()]*\))*)\)\s*")
_QUALIFIER = re.compile(
    r"\b(usually|chiefly|often|sometimes|possibly|occasionally|potentially|mildly|slightly)\b[^,]*?(?:derog|pejor|offens)"
)
_QUALIFIERS = {"usually": "usually", "chiefly": "usually", "often": "often", "mildly": "mildly", "slightly": "mildly"}
_SUBJECT = re.compile(
    r"\b(?:persons?|people|someone|one who|(?:wo)?m[ae]n|girls?|boys?|females?|males?|sex\w*|gay|lesbians?"
    r"|homosexual\w*|lgbt\w*|trans(?:gender)?|politic\w*|liberals?|conservatives?|racis\w+|incel\w*|4chan"
    r"|manosphere|seduction)\b",
    re.IGNORECASE,
)


class Usage(NamedTuple):
    labels: tuple[str, ...]
    qualifier: str
    frequency: Frequency


def gloss_and_notes(sense: RecordSense) -> tuple[str, str]:
    """The definition, and everything that Wiktionary says of its use."""
    gloss = sense.glosses[-1] if sense.glosses else ""
    notes = [*sense.tags, *sense.raw_tags, *sense.topics]
    for raw in sense.raw_glosses:
        notes.append(_split_label(raw)[0])
    if not sense.raw_glosses:  # a label that the extractor could not parse stays in the gloss
        label, rest = _split_label(gloss)
        if rest and read_usage(label.lower()).labels:
            gloss = rest
            notes.append(label)
    if len(sense.glosses) > 1 and not gloss[:1].isupper():  # a subsense that continues its parent's sentence
        gloss = f"{sense.glosses[-2]} {gloss}"
    return gloss, ", ".join(notes).lower()


@functools.lru_cache(maxsize=20_000)
def read_usage(notes: str) -> Usage:
    labels = in_order(label for label, pattern in _LABELS.items() if re.search(pattern, notes))
    qualified = _QUALIFIER.search(notes)
    qualifier = _QUALIFIERS.get(qualified[1], "sometimes") if qualified else ""
    if not qualified and is_loaded(labels) and re.search(r"\b(?:sometimes|possibly)\b(?! \w)", notes):
        qualifier = "sometimes"  # wiktextract files the qualifier as a tag of its own
    frequency: Frequency = ""
    if re.search(r"obsolete|archaic", notes):
        frequency = "obsolete"
    elif re.search(r"\brare|uncommon|\bdated|historical|dialect", notes):
        frequency = "rare"
    return Usage(labels, qualifier, frequency)


def is_wanted(sense: RecordSense) -> bool:
    """A loaded or vulgar sense, or slang about people, sex, politics or online subcultures."""
    if not (sense.tags or sense.raw_tags or sense.topics or sense.raw_glosses or "(" in "".join(sense.glosses[-1:])):
        return False  # most senses say nothing of their use
    gloss, notes = gloss_and_notes(sense)
    labels = read_usage(notes).labels
    if is_loaded(labels) or "vulgar" in labels:
        return True
    return "slang" in labels and _SUBJECT.search(f"{notes} {gloss}") is not None


def _split_label(gloss: str) -> tuple[str, str]:
    found = _LABELLED.match(gloss)
    return (found[1], gloss[found.end() :]) if found else ("", gloss)
