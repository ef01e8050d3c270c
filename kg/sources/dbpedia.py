"""DBpedia's categories of slurs, slang and extremist subcultures, read from a SPARQL endpoint."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import quote, unquote

import msgspec

from kg.network import user_agent
from kg.sources.categories import Category, category_name, walk
from kg.sources.encyclopedia import is_article, redirect_forms, shorten, spelt_as_in, split_title, subject_of, usage
from kg.sources.endpoint import Endpoint
from kg.sources.reading import Reading, Records
from kg.sources.replies import Replies, with_kept_replies
from ontology.identifiers import is_iri, tidy
from ontology.records import Concept, Entry, Sense

LIVE = "https://dbpedia.org/sparql"
CATEGORIES = (
    *("Ethnic and religious slurs", "Antisemitic slurs", "Misogynistic slurs", "Homophobic slurs"),
    *("LGBTQ-related slurs", "Pejorative terms for people", "Pejorative terms for women"),
    *("Political pejoratives for people", "LGBTQ slang", "Manosphere", "Incel subculture", "Alt-right"),
)

RESOURCE = "http://dbpedia.org/resource/"
_ONTOLOGY = "http://dbpedia.org/ontology/"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SUBJECT = "http://purl.org/dc/terms/subject"
_BROADER = "http://www.w3.org/2004/02/skos/core#broader"
_REDIRECT = _ONTOLOGY + "wikiPageRedirects"
_LABEL = _RDFS + "label"
_DESCRIPTIONS = (_ONTOLOGY + "abstract", _RDFS + "comment", _ONTOLOGY + "description")  # any may be absent; best first

# Below "Manosphere" lie its authors and its websites, so only categories of words are followed.
_OF_WORDS = re.compile(r"\b(?:slurs|terms|terminology|slang|pejoratives|words|neologisms|epithets|insults)\b", re.I)
_WORD_QUALIFIERS = ("slur", "slang", "pejorative", "insult", "term", "word")
_AT_ONCE = 25  # resources in a query, which travels in a URL


class _Article(msgspec.Struct):
    """Values by property and then by language, and the resources that redirect to this one."""

    facts: dict[str, dict[str, list[str]]] = {}
    redirects: list[str] = []

    def values(self, property: str, lang: str = "") -> list[str]:
        return self.facts.get(property, {}).get(lang, [])

    def description(self, lang: str) -> str:
        # Older releases give English text no language tag.
        tags = (lang, "") if lang == "en" else (lang,)
        return next((text for name in _DESCRIPTIONS for tag in tags for text in self.values(name, tag) if text), "")


def read(reading: Reading) -> Records:
    url = reading.source.location or LIVE
    endpoint = Endpoint(url, user_agent(reading.workspace))
    return with_kept_replies(reading, url, functools.partial(_read, reading, endpoint))


def lookup(reading: Reading, word: str) -> list[Entry]:
    """What DBpedia says now under that title, under `Title (slur)` and the like, and where these redirect."""
    if not (word := tidy(word)):
        return []
    endpoint = Endpoint(reading.source.location or LIVE, user_agent(reading.workspace))
    titles = {word, word.capitalize(), word.title(), word.upper()}
    titles.update(f"{word.capitalize()} ({qualifier})" for qualifier in _WORD_QUALIFIERS)
    articles = _articles(endpoint, reading.langs, sorted(filter(is_iri, set(map(_iri, titles)))))
    targets = {iri for article in articles.values() for iri in article.values(_REDIRECT) if is_iri(iri)}
    articles |= _articles(endpoint, reading.langs, sorted(targets - articles.keys()))
    return [entry for iri, article in articles.items() for entry in _entries(iri, article, reading.langs)]


def _read(reading: Reading, endpoint: Endpoint, replies: Replies) -> list[Entry | Concept]:
    names = map(category_name, reading.source.categories or CATEGORIES)
    # Wikipedia renamed its LGBT categories, and an endpoint may hold a release from before or after.
    roots = {name: [re.sub(r"\bLGBTQ?\b", either, name) for either in ("LGBT", "LGBTQ")] for name in names}
    categories = walk(reading, replies, roots, functools.partial(_category, endpoint))
    listed = {iri for category in categories.values() for iri in category.pages}
    if malformed := sorted(iri for iri in listed if not is_iri(iri)):
        reading.warn(f"{reading.source.name}: left out {len(malformed)} malformed IRIs, such as {malformed[0]!r}.")
    iris = (iri for iri in listed.difference(malformed) if is_article(_title(iri)))
    ask = functools.partial(_articles, endpoint, reading.langs)
    subject = f"{reading.source.name} articles ({', '.join(sorted(reading.langs))})"
    articles = dict(replies.get(subject, iris, ask, _Article, at_once=_AT_ONCE))
    entries = {iri: found for iri in articles if (found := list(_entries(iri, articles[iri], reading.langs)))}
    if bare := [iri for iri, article in articles.items() if iri not in entries and not article.values(_REDIRECT)]:
        reading.warn(f"{reading.source.name}: found no description for {len(bare)} of its articles, such as {bare[0]}.")
    return [*chain(*entries.values()), *_concepts(categories, entries)] if entries else []


def _iri(title: str) -> str:
    """DBpedia's spelling of a title, which also escapes all that could end an IRI in a query."""
    title = (title[:1].upper() + title[1:]).replace(" ", "_")
    return RESOURCE + re.sub(r'[\x00-\x20\x7f-\x9f"#%<>?\[\\\]^`{|}]', lambda found: quote(found[0]), title)


def _category_iri(name: str) -> str:
    return _iri(f"Category:{name[:1].upper()}{name[1:]}")


def _title(iri: str) -> str:
    return unquote(iri.partition("/resource/")[2]).replace("_", " ")


def _category(endpoint: Endpoint, name: str) -> Category:
    iri = _category_iri(name)
    pages = endpoint.select("?page", f"?page <{_SUBJECT}> <{iri}>")
    below = (category_name(_title(row.value)) for (row,) in endpoint.select("?below", f"?below <{_BROADER}> <{iri}>"))
    return Category([page.value for (page,) in pages], list(filter(_OF_WORDS.search, below)))


def _articles(endpoint: Endpoint, langs: Sequence[str], iris: Sequence[str]) -> dict[str, _Article]:
    articles = {iri: _Article() for iri in iris}
    if not iris:
        return articles
    chosen = f"VALUES ?page {{ {' '.join(f'<{iri}>' for iri in iris)} }}"
    properties = ", ".join(f"<{name}>" for name in (_LABEL, *_DESCRIPTIONS, _TYPE, _SUBJECT, _REDIRECT))
    tags = ", ".join(f'"{quote(lang)}"' for lang in sorted({"", "en", *langs}))
    wanted = f"FILTER(?property IN ({properties})) FILTER(!isLiteral(?value) || LANG(?value) IN ({tags}))"
    facts = endpoint.select("?page ?property ?value", f"{chosen} ?page ?property ?value {wanted}")
    for page, property, value in facts:
        if article := articles.get(page.value):
            article.facts.setdefault(property.value, {}).setdefault(value.lang, []).append(value.value)
    for page, other in endpoint.select("?page ?other", f"{chosen} ?other <{_REDIRECT}> ?page"):
        if article := articles.get(page.value):
            article.redirects.append(other.value)
    return articles


def _entries(iri: str, article: _Article, langs: Sequence[str]) -> Iterator[Entry]:
    title, english = _title(iri), article.description("en")
    if not is_article(title, english) or article.values(_REDIRECT):
        return
    types = [name.removeprefix(_ONTOLOGY) for name in article.values(_TYPE)]
    subject = subject_of(title, english, types)
    for lang in langs:
        description = article.description(lang)
        term = split_title(title if lang == "en" else next(iter(article.values(_LABEL, lang)), ""))[0]
        if not term or not (definition := shorten(description)):
            continue
        sense = Sense(definition, kind="concept" if subject == "word" else subject, url=iri, concept=iri)
        # Categories and redirects are the English Wikipedia's, and say nothing of another language's word.
        if sense.kind == "concept" and term == split_title(title)[0]:
            categories = map(_title, article.values(_SUBJECT) if subject == "word" else ())
            labels, qualifier = usage(title, english, categories)
            forms = redirect_forms(term, map(_title, article.redirects if lang == "en" else ()))
            sense = msgspec.structs.replace(sense, labels=labels, qualifier=qualifier, forms=tuple(forms))
        yield Entry(spelt_as_in(description, term) if sense.kind == "concept" else term, lang, (sense,))


def _concepts(categories: dict[str, Category], iris: Iterable[str]) -> Iterator[Concept]:
    above: dict[str, list[str]] = {}
    for name, category in categories.items():
        for below in (*category.pages, *map(_category_iri, category.subcategories)):
            above.setdefault(below, []).append(_category_iri(name))
    labels = {_category_iri(name): name for name, category in categories.items() if category != Category()}
    for iri, label in (labels | {iri: _title(iri) for iri in iris}).items():
        yield Concept(iri, label, tuple(sorted(above.get(iri, ()))))
