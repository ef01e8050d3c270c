"""Wiktionary's categories of slurs and slang, read through the Action API."""

from collections import Counter
from collections.abc import Iterable, Iterator

import langcodes

from kg.network import new_session
from kg.sources.categories import category_name, walk
from kg.sources.reading import Reading
from kg.sources.replies import Replies, passing_replies, with_kept_replies
from kg.sources.wiktionary import is_api
from kg.sources.wiktionary.client import TITLES_AT_ONCE, Client
from kg.sources.wiktionary.entries import to_entries, wanted_words, word_of
from kg.sources.wiktionary.records import Record
from kg.sources.wiktionary.wikitext import read_page
from ontology.identifiers import tidy
from ontology.records import Entry

LIVE = "https://en.wiktionary.org/w/api.php"

# Wiktionary files a usage label under "English derogatory terms", and a subject under "en:Alt-right".
USAGE_CATEGORIES = (
    *("derogatory terms", "offensive terms", "ethnic slurs", "religious slurs", "anti-LGBTQ slurs"),
    *("vulgarities", "swear words", "internet slang", "4chan slang", "incel slang", "manosphere slang"),
    *("LGBTQ slang", "gay slang", "transgender slang", "gender-critical slang"),
)
SUBJECT_CATEGORIES = ("Alt-right", "White supremacy", "Nazism", "Seduction community")

# Where Wiktionary's name for a language is not Unicode's.
_LANGUAGE_NAMES = {"bn": "Bengali", "si": "Sinhalese", "sh": "Serbo-Croatian", "sl": "Slovene", "tl": "Tagalog"}


def read_api(reading: Reading) -> Iterator[Entry]:
    url = reading.source.location or LIVE
    with new_session(reading.workspace) as session:
        return with_kept_replies(reading, url, lambda replies: _Pages(reading, Client(url, session), replies).listed())


def lookup(reading: Reading, word: str) -> list[Entry]:
    """What Wiktionary says of one word now, whatever its labels and letter case."""
    if not (word := tidy(word)):
        return []
    location = reading.source.location
    url = location if location and is_api(location) else LIVE  # a file has no API
    with new_session(reading.workspace) as session, passing_replies() as replies:
        pages = _Pages(reading, Client(url, session), replies)
        return pages.entries({word, *_other_cases(word)}, sift=False)


def default_categories(langs: Iterable[str]) -> Iterator[str]:
    for lang in langs:
        yield from (f"{language_name(lang)} {usage}" for usage in USAGE_CATEGORIES)
        yield from (f"{lang}:{subject}" for subject in SUBJECT_CATEGORIES)


def language_name(lang: str) -> str:
    return _LANGUAGE_NAMES.get(lang) or langcodes.Language.make(lang).language_name()


def _other_cases(word: str) -> set[str]:
    return {word.lower(), word.capitalize()}


class _Pages:
    def __init__(self, reading: Reading, client: Client, replies: Replies) -> None:
        self._reading, self._client, self._replies = reading, client, replies
        self._languages = {language_name(lang): lang for lang in reading.langs}
        self._unread: Counter[str] = Counter()

    def listed(self) -> list[Entry]:
        chosen = [category_name(name) for name in self._reading.source.categories]
        roots = {name: (name,) for name in chosen or default_categories(self._reading.langs)}
        categories = walk(self._reading, self._replies, roots, self._client.category)
        # Our categories are broad and need sifting; a user's are wanted whole.
        return self.entries({title for category in categories.values() for title in category.pages}, sift=not chosen)

    def entries(self, titles: set[str], *, sift: bool) -> list[Entry]:
        records = self._records(titles)
        wanted = wanted_words(records) if sift else set(map(word_of, records))
        # Plain senses may stand under another letter case, and a respelling's meaning on the page it points to.
        related: set[str] = set()
        for record in records:
            if word_of(record) in wanted:
                related |= _other_cases(record.word) | {link.word for sense in record.senses for link in sense.alt_of}
        records += self._records(related - titles)
        if self._unread:
            commonest = ", ".join(name for name, _ in self._unread.most_common(5))
            self._reading.warn(
                f"{self._reading.source.name}: markup that cannot be read in {self._unread.total()} places "
                f"({commonest}): a definition shows […] there, or is left out if no words remain."
            )
        return list(to_entries(records, wanted))

    def _records(self, titles: set[str]) -> list[Record]:
        subject = f"{self._reading.source.name} pages"
        pages = self._replies.get(subject, titles, self._client.wikitext, str, at_once=TITLES_AT_ONCE)
        return [record for title, text in pages for record in read_page(title, text, self._languages, self._unread)]
