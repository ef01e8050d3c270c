"""How likely each sense of a written form is before its context is seen."""

from collections.abc import Iterator

from enrich.familiarity import FAMILIAR, Familiarity, frequencies
from enrich.patterns import Keys, Way
from enrich.rules import BIT
from ontology.records import Sense

# The middle of each band that a lexicon's `frequency` column stands for.
_SHARE = {"main": 1.0, "common": 0.3, "rare": 0.05, "very rare": 0.005, "obsolete": 0.0005}

# A term spelt out exactly is a better clue than an ending, and that than another name for the same thing.
_CLUE = {"plural": 0.8, "inflection": 0.5, "variant": 0.5, "glued": 0.5, "synonym": 0.2, "short": 0.2, "related": 0.01}

# Slang and insults that only a dictionary lists are seldom used more than this. If the word is much commoner,
# its other uses make up the difference, and more so for names, which dictionaries leave out.
_NICHE_ZIPF = 2.7
_OTHER_NAME = BIT["synonym"] | BIT["short"] | BIT["related"]


def phrase_zipf(keys: Keys, familiarity: Familiarity) -> float:
    """For a phrase, ten times what chance would give, since words keep company."""
    if len(keys) == 1:
        return familiarity.zipf(keys[0])
    return max(0, sum(familiarity.zipf(key) - 8 for key in keys) + 8)


def weigh(
    keys: Keys, ways: list[Way], familiarity: Familiarity, chosen: frozenset[str]
) -> Iterator[tuple[Way, Sense | None, float]]:
    """Each sense with a weight. A sense of None is an ordinary use of the word that no source lists."""
    zipf = phrase_zipf(keys, familiarity)
    senses = [sense for way in ways for sense in way.senses]
    if any(sense.ruling == "lead" for sense in senses):
        yield from ((way, sense, 1 if sense.ruling == "lead" else 1e-12) for way in ways for sense in way.senses)
        return
    is_surveyed = any(sense.model_written or (sense.source in chosen and sense.frequency) for sense in senses)
    unlisted = 0.0
    for way in ways:
        clue = min((share for rule, share in _CLUE.items() if way.rules & BIT[rule]), default=1.0)
        ranks: dict[tuple[str, str], int] = {}
        for sense in way.senses:
            rank = ranks[sense.source, sense.pos] = ranks.get((sense.source, sense.pos), 0) + 1
            weight = clue * _SHARE.get(sense.frequency, 1.0)
            if not sense.model_written and sense.source not in chosen and not sense.ruling:
                # Dictionaries list the commonest sense first; an ontology holds one meaning among many.
                weight *= (0.05 if is_surveyed else 1) * (1 / rank if sense.kind in ("word", "concept") else 0.05)
                if _is_niche(way, sense, rank, zipf):
                    share = min(1, 30 ** (_NICHE_ZIPF - zipf))
                    if sense.kind == "concept" and (sense.labels or way.rules & _OTHER_NAME) and len(keys) == 1:
                        # An ontology gives no everyday meanings, so ask whether the word has one.
                        share *= 0.03 if zipf > 2 and familiarity.is_word(keys[0]) else 1
                    unlisted = max(unlisted, weight * (1 - share))
                    weight *= share
            yield way, sense, weight
    if any(sense.ruling for sense in senses):
        return
    if unlisted and not any(
        sense.source in ("starter", *chosen) or not sense.labels for sense in senses if sense.kind == "word"
    ):
        yield ways[0], None, unlisted
    if len(keys) == 1 and len(familiarity.langs) > 1:
        # With several languages, the word may simply belong to another one.
        own = max(frequencies(way.entry.lang).get(keys[0], 0) for way in ways)
        if own and zipf > own + 1:
            yield ways[0], None, 10 ** (zipf - own)


def _is_niche(way: Way, sense: Sense, rank: int, zipf: float) -> bool:
    if "identity" in sense.labels and not way.rules & ~BIT["plural"]:
        return False
    is_known_slur = rank == 1 and sense.kind == "word" and "slur" in sense.labels and way.form.islower()
    is_known_slur = is_known_slur and zipf < FAMILIAR + 0.1 and not way.rules & BIT["variant"]
    return not is_known_slur and (bool(set(sense.labels) - {"dated"}) or sense.kind == "concept")
