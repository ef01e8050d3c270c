"""Every way to write every entry of a snapshot, as sequences of folded tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from enrich.familiarity import COMMON, Familiarity
from enrich.inflections import inflect
from enrich.rules import BIT
from enrich.words import term_keys
from ontology.identifiers import is_acronym
from ontology.records import Entry, Form, Sense

Keys = tuple[str, ...]


class Way(msgspec.Struct, frozen=True, gc=False):
    """A way to write some of an entry's senses. `form` is the spelling that the source gives."""

    entry: Entry
    senses: tuple[Sense, ...]
    form: str
    rules: int


class Patterns:
    """`enclosures` holds the terms, such as (((…))), that are written around other words."""

    def __init__(self, entries: Iterable[Entry], familiarity: Familiarity) -> None:
        self._familiarity = familiarity
        self.ways: dict[Keys, list[Way]] = defaultdict(list)
        self.enclosures: dict[tuple[str, str], Way] = {}
        for entry in entries:
            if entry.lang in familiarity.langs:
                self._add(entry)
        self.ways = dict(self.ways)

    def _add(self, entry: Entry) -> None:
        for form, rules, senses in _forms(entry):
            way = Way(entry, senses, form, rules)
            opening, _, closing = form.partition("…")
            if opening and closing and not any(map(str.isalnum, form)):
                self.enclosures[opening.strip(), closing.strip()] = way
            elif keys := term_keys(form):
                self.ways[keys].append(way)
                is_spelling = rules in (0, BIT["variant"], BIT["kept"])
                if is_spelling and any(sense.ruling or sense.kind in ("word", "concept") for sense in senses):
                    self._add_derived(keys, way)

    def _add_derived(self, keys: Keys, way: Way) -> None:
        zipf = self._familiarity.zipf
        derived: dict[tuple[Keys, int], list[Sense]] = defaultdict(list)
        head, head_zipf, is_short_name = keys[-1], zipf(keys[-1]), is_acronym(way.form)
        by_pos: dict[str, list[Sense]] = defaultdict(list)
        for sense in way.senses:
            by_pos[sense.pos or ("" if sense.kind == "word" else "noun")].append(sense)
        if "adj" in by_pos and zipf(head + "s") and any(sense.labels for sense in by_pos["adj"]):
            by_pos.setdefault("noun", by_pos["adj"])  # said of people, an adjective serves as a noun
        for pos, senses in by_pos.items():
            place = 0 if pos == "verb" else len(keys) - 1
            plural = [(head + "s", "plural")] if head.isalpha() else []
            for word, rule in plural if is_short_name else inflect(keys[place], pos, way.entry.lang):
                # An ending can make another word: "bus" is not two of "bu".
                limit = max(head_zipf + 1, COMMON) if rule == "plural" else max(head_zipf + 0.3, COMMON - 0.5)
                if len(keys) > 1 or zipf(word) < limit:
                    derived[(*keys[:place], word, *keys[place + 1 :]), BIT[rule]] += senses
        for (inflected, rules), senses in derived.items():
            self.ways[inflected].append(Way(way.entry, tuple(senses), way.form, way.rules | rules))
        if 1 < len(keys) < 5 and any(sense.labels or sense.kind == "word" for sense in way.senses):
            for phrase, rules in ((keys, 0), *derived):
                closed = "".join(phrase)
                if closed.isalpha() and zipf(closed) < COMMON:
                    self.ways[closed,].append(Way(way.entry, way.senses, way.form, way.rules | rules | BIT["glued"]))


def _forms(entry: Entry) -> Iterator[tuple[str, int, tuple[Sense, ...]]]:
    yield entry.term, 0, entry.senses
    senses: dict[Form, list[Sense]] = defaultdict(list)
    for sense in entry.senses:
        for form in sense.forms:
            senses[form].append(sense)
    for form, owners in senses.items():
        is_plural = form.kind == "inflection" and owners[0].pos == "noun" and entry.lang in ("en", "nl")
        yield form.text, BIT["plural" if is_plural else form.kind], tuple(owners)
