"""What an annotator is shown of a post, whatever the format. Scores are never part of it."""

from collections.abc import Iterator
from typing import NamedTuple

from enrich.formats.options import Options
from ontology.labels import is_loaded
from ontology.posts import Mention, Post, RankedSense
from workspace.tables import as_text

_SOURCE_NAMES = {"wiktionary": "Wiktionary", "gsso": "GSSO", "dbpedia": "DBpedia"}
_LICENSE_NAMES = {"NOASSERTION": "", "LicenseRef-GSSO": ""}


class Gloss(NamedTuple):
    """A term and the senses to show for it: the one meant, and its rival if the mention is ambiguous."""

    term: str
    show: str
    senses: tuple[RankedSense, ...]


def gloss(mention: Mention) -> Gloss:
    senses = mention.senses[:1]
    if mention.ambiguous:
        senses += tuple(sense for sense in mention.senses if is_loaded(sense.labels) != is_loaded(senses[0].labels))[:1]
    return Gloss(mention.term, mention.show, tuple(sense for sense in senses if sense.definition))


def glossary(post: Post) -> list[Gloss]:
    """Each meaning once, in the order of the text."""
    glosses = (gloss(mention) for mention in post.mentions)
    return list({(each.term, *(sense.id for sense in each.senses)): each for each in glosses}.values())


def pieces(post: Post) -> Iterator[tuple[str, Mention | None]]:
    """The whole text, cut at the edges of its mentions."""
    at = 0
    for mention in post.mentions:
        yield post.text[at : mention.start], None
        yield mention.text, mention
        at = mention.end
    yield post.text[at:], None


def label_text(sense: RankedSense) -> str:
    """Such as "sometimes derogatory, slang"."""
    qualified = next(
        (label for label in sense.labels if label in ("derogatory", "offensive")), sense.labels[:1] and sense.labels[0]
    )
    return ", ".join(f"{sense.qualifier} {label}".strip() if label == qualified else label for label in sense.labels)


def credit_text(sense: RankedSense) -> str:
    if sense.model_written:
        return "starter lexicon, model-written"
    source = _SOURCE_NAMES.get(sense.source, sense.source)
    return ", ".join(filter(None, (source, _LICENSE_NAMES.get(sense.license, sense.license))))


def shown_columns(post: Post, options: Options) -> dict[str, str]:
    """Only the columns asked for, so that old labels cannot reach an annotator."""
    return {column: as_text((post.meta or {}).get(column)) for column in options.columns}


def columns_text(post: Post, options: Options) -> str:
    return "\n".join(f"{column}: {value}" for column, value in shown_columns(post, options).items())


def sense_text(sense: RankedSense, *, link: bool = False) -> str:
    """One line, such as "(slur) A definition. [Wiktionary, CC-BY-SA-4.0]"."""
    labels = f"({label_text(sense)}) " if sense.labels else ""
    credit = ", ".join(filter(None, (credit_text(sense), sense.url if link else "")))
    return " ".join(f"{labels}{sense.definition} [{credit}]".split())


def gloss_text(each: Gloss) -> str:
    meanings = " Or: ".join(sense_text(sense, link=True) for sense in each.senses)
    return meanings and f"{each.term}: {meanings}"


def note_text(mention: Mention) -> str:
    """For a tool that shows a note on demand."""
    return gloss_text(gloss(mention))


def glossary_text(post: Post) -> str:
    """A line for each term to define. Plain text has no "on demand", so words that are only marked are left out."""
    return "\n".join(gloss_text(each) for each in glossary(post) if each.show == "define" and each.senses)
