"""Whether a sense is defined, marked or hidden when it is the one meant."""

from collections.abc import Iterable

from enrich.familiarity import FAMILIAR
from enrich.patterns import Way
from enrich.rules import BIT
from ontology.posts import Show
from ontology.records import Sense


def visibility(way: Way, sense: Sense, zipf: float, chosen: frozenset[str]) -> Show:
    """`zipf` is how familiar the term is; `chosen` names the sources that the user made."""
    if sense.ruling or way.rules & BIT["kept"]:
        return "define" if sense.definition else "mark"
    if sense.source in chosen:
        if is_contrast(sense, way.senses):
            return "hide"
        is_everyday_group = sense.labels == ("identity",) and zipf >= FAMILIAR
        return "define" if sense.definition and not is_everyday_group else "mark"
    if not sense.definition or sense.kind in ("general", "title") or sense.frequency == "obsolete":
        return "hide"
    if way.rules & BIT["related"] or (way.rules & BIT["short"] and len(way.form) < 3):
        return "hide"
    is_starter = sense.model_written
    if sense.loaded:
        # Everyone knows what "snob" means, and it is aimed at no group.
        is_everyday_insult = (
            zipf >= FAMILIAR - 0.5 and sense.labels[0] in ("derogatory", "offensive") and not sense.targets
        )
        return "hide" if is_everyday_insult and not is_starter else "define"
    if "identity" in sense.labels:
        return "mark" if zipf >= FAMILIAR else "define"
    if {"slang", "vulgar"} & set(sense.labels):
        is_hidden_meaning = is_starter and sense.frequency not in ("", "main")
        # A dictionary lists slang for many an ordinary word, and it is seldom what a post means.
        is_afterthought = (
            not is_starter and sense.kind == "word" and not {"slang", "vulgar"} & set(way.senses[0].labels)
        )
        return "define" if (zipf < FAMILIAR and not is_afterthought) or is_hidden_meaning else "hide"
    if is_starter:
        # A term with only plain senses is there to be explained, unless it is an everyday one.
        return "define" if zipf < FAMILIAR and not any(other.labels for other in way.senses) else "hide"
    return "define" if sense.kind == "concept" and zipf < FAMILIAR - 0.5 else "hide"


def is_contrast(sense: Sense, others: Iterable[Sense]) -> bool:
    """Whether this is the plain sense of a word that its source listed for a loaded one."""
    return not sense.labels and any(other.loaded and other.source == sense.source for other in others)
