"""A Wiktionary page as the records that wiktextract would make of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mwparserfromhell import nodes

from kg.sources.wiktionary.headwords import inflections
from kg.sources.wiktionary.markup import Renderer, parse, template_name
from kg.sources.wiktionary.records import Example, Link, Record, RecordForm, RecordSense
from kg.sources.wiktionary.templates import LABEL_TEMPLATES, QUALIFIER_TEMPLATES, expand, labels, split_term

_PARTS_OF_SPEECH = {
    **{name: name for name in "noun verb phrase proverb particle article symbol contraction prefix suffix".split()},
    **dict.fromkeys(("abbreviation", "acronym", "initialism"), "abbrev"),
    **dict.fromkeys(("numeral", "number"), "num"),
    **{"adjective": "adj", "adverb": "adv", "proper noun": "name", "pronoun": "pron", "interjection": "intj"},
    **{"preposition": "prep", "postposition": "postp", "conjunction": "conj", "determiner": "det"},
    **{"prepositional phrase": "prep_phrase", "idiom": "phrase", "participle": "verb", "letter": "character"},
}
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>", re.DOTALL | re.I)
_HEADING = re.compile(r"^(={2,6})([^=\n]+)=+[ \t]*$", re.MULTILINE)
_LEADING_LABEL = re.compile(r"\(((?:[^()]|\([^()]*\))*)\):? (?=\S)")
_INFLECTED = re.compile(
    r"plural|singular|past|participle|inflect|comparative|superlative|tense|gerund|imperative"
    r"|(?:verb|noun|adj|ing) form"
)
_DERIVED = re.compile(r"used in|diminutive|augmentative|feminine|masculine|equivalent|agent noun|name of")
_EXAMPLE = re.compile(r"\{\{(?:ux|uxi|uxa|usex|eg|co|coi|collocation)\s*\|")
_ASIDE = re.compile(r"\([^()]*\)")


class _Section(NamedTuple):
    name: str
    place: tuple[int, ...]  # the numbers of the headings above it, then its own
    body: str


class _Gloss(NamedTuple):
    labels: list[str]
    text: str


def read_page(title: str, wikitext: str, languages: Mapping[str, str], unread: Counter[str]) -> Iterator[Record]:
    """`languages` maps headings to codes. What cannot be read in a definition is counted in `unread`."""
    if title.startswith("Unsupported titles/"):
        return
    for lang, sections in _languages(_UNSEEN.sub("", wikitext), languages).items():
        spellings = [
            (one.place[:-1], _spellings(title, one.body)) for one in sections if one.name == "alternative forms"
        ]
        for section in sections:
            if section.name in _PARTS_OF_SPEECH:
                lines = _lines(section.body)
                forms, term_labels = _headword(title, [line for line in lines if not line.startswith("#")])
                forms += [
                    form for above, listed in spellings if section.place[: len(above)] == above for form in listed
                ]
                if senses := _senses(title, lines, term_labels, unread):
                    yield Record(title, _PARTS_OF_SPEECH[section.name], lang, forms, senses)


def _languages(wikitext: str, languages: Mapping[str, str]) -> dict[str, list[_Section]]:
    found: dict[str, list[_Section]] = {}
    lang, above = None, dict[int, int]()
    parts = _HEADING.split(wikitext)
    for number, (marks, heading, body) in enumerate(zip(parts[1::3], parts[2::3], parts[3::3], strict=True)):
        above = {level: at for level, at in above.items() if level < len(marks)} | {len(marks): number}
        if len(marks) == 2:
            lang = languages.get(heading.strip(" []"))
        elif lang:
            section = _Section(heading.strip(" 0123456789").lower(), tuple(above.values()), body)
            found.setdefault(lang, []).append(section)
    return found


def _lines(body: str) -> list[str]:
    """A template that runs over several lines belongs to the line where it opens."""
    lines: list[list[str]] = []
    depth = 0
    for line in body.split("\n"):
        if depth <= 0 or line.startswith("#"):
            lines.append([])
            depth = 0
        lines[-1].append(line)
        depth += line.count("{{") - line.count("}}")
    return [" ".join(parts) for parts in lines]


def _headword(title: str, lines: list[str]) -> tuple[list[RecordForm], list[str]]:
    forms, term_labels = [], []
    for template in parse(" ".join(lines)).ifilter_templates(recursive=False):
        call = Renderer(title).call(template)
        forms += inflections(call)
        if call.name in LABEL_TEMPLATES:
            term_labels.append(labels(call))
    return forms, term_labels


def _spellings(title: str, body: str) -> list[RecordForm]:
    forms = []
    for line in _lines(body):
        written, notes = [], _ASIDE.findall(line)
        for node in parse(line).nodes:
            if any(str(node) in note for note in notes):
                continue
            if isinstance(node, nodes.Wikilink) and ":" not in node.title:
                written.append(Renderer(title).text([node]))
            elif isinstance(node, nodes.Template):
                call = Renderer(title).call(node)
                if call.name in ("alt", "alter"):  # the words, an empty argument, then their labels
                    words = [*call.values[1:], ""]
                    written += words[: words.index("")]
                    notes += words[words.index("") :]
                elif call.name in ("l", "link", "l-lite"):
                    written.append(call.at(1))
                else:
                    notes += call.values
        for word, modifiers in map(split_term, written):
            if word != title and re.fullmatch(r"[^][{}<>|]+", word):
                tags = re.findall(r"\w+", " ".join((*notes, *modifiers.values())))
                forms.append(RecordForm(word, ["alternative", *tags]))
    return forms


def _senses(title: str, lines: list[str], term_labels: list[str], unread: Counter[str]) -> list[RecordSense]:
    senses: list[RecordSense] = []
    path: dict[int, _Gloss] = {}
    latest: dict[int, RecordSense] = {}
    for line in lines:
        if not (item := re.match(r"(#+)([:*]*)\s*(.*)", line, re.DOTALL)):
            continue
        depth, marks, wikitext = len(item[1]), item[2], item[3]
        if marks == ":" and depth in latest and (example := _example(title, wikitext)):
            latest[depth].examples.append(Example(example))
        if marks:
            continue
        renderer = Renderer(title)
        path = {level: gloss for level, gloss in path.items() if level < depth}
        if senses and senses[-1] is latest.get(depth - 1) and senses[-1].glosses[-1].endswith(":"):
            senses.pop()  # it only introduces its subsenses
        path[depth] = _gloss(renderer, wikitext)
        latest = {level: sense for level, sense in latest.items() if level < depth}
        unread.update(renderer.unread)
        if path[depth].text:
            latest[depth] = _sense(list(path.values()), term_labels, renderer)
            senses.append(latest[depth])
    return senses


def _gloss(renderer: Renderer, wikitext: str) -> _Gloss:
    """Labels before or after the definition are taken out of it; one in its middle covers only a part, and stays."""
    kept, found = list(parse(wikitext).nodes), []
    for order, names in ((1, LABEL_TEMPLATES | QUALIFIER_TEMPLATES), (-1, LABEL_TEMPLATES)):
        for node in kept[::order]:
            if isinstance(node, nodes.Template) and template_name(node) in names:
                found.append(labels(Renderer(renderer.title).call(node)))
                kept = [other for other in kept if other is not node]
            elif not _is_blank(node):
                break
    text = renderer.text(kept)
    if typed := _LEADING_LABEL.match(text):
        found, text = [*found, typed[1]], text[typed.end() :]
    return _Gloss(found, text)


def _is_blank(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Template):
        return expand(Renderer("x").call(node)) == ""
    return not str(node).strip(" .'")


def _sense(path: list[_Gloss], term_labels: list[str], renderer: Renderer) -> RecordSense:
    sense, pending = RecordSense(), list(term_labels)
    for gloss in path:
        pending += gloss.labels  # a parent that is only a label hands it down
        if gloss.text:
            label = ", ".join(filter(None, pending))
            sense.glosses.append(gloss.text)
            sense.raw_glosses.append(f"({label}) {gloss.text}" if label else gloss.text)
            pending = []
    for link in renderer.links[:1]:
        # "Obsolete spelling of" is a label too.
        sense.tags += re.findall(r"obsolete|archaic|dated|rare|uncommon|slang|pejorative", link.name)
        sense.tags += filter(None, [link.named.get("from")])
        word = Link(re.split(r",(?=[^\s\d])", split_term(link.at(0))[0])[0])
        if word.word and _INFLECTED.search(link.name):
            sense.form_of.append(word)
        elif word.word and not _DERIVED.search(link.name):
            sense.alt_of.append(word)
    return sense


def _example(title: str, wikitext: str) -> str:
    """A usage example, and not the synonyms or notes that share its place."""
    renderer = Renderer(title)
    if wikitext.startswith("''"):
        text = renderer.text(parse(wikitext).nodes)
    elif _EXAMPLE.match(wikitext):
        calls = map(renderer.call, parse(wikitext).ifilter_templates(recursive=False))
        text = next((renderer.clean(call.after_language().at(0)) for call in calls), "")
    else:
        return ""
    return "" if renderer.unread else text
