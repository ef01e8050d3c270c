"""An encyclopedia's article as a sense. Its categories hold books, people and topics as well as words."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from ontology.identifiers import term_key, tidy
from ontology.labels import Kind, in_order, is_loaded
from ontology.records import Form

_SHORT, _LONG = 100, 350  # characters: a shorter sentence gets the next one too; a longer one is cut
_NOT_ARTICLES = re.compile(
    r"(?:Lists?|Glossary|Index|Outline|Timeline) of |.*\(disambiguation\)$|(?:Category|Template):"
)
_ABBREVIATION = re.compile(r"(?:\b[A-Za-z]|\b(?:Mrs?|Ms|Dr|St|Jr|vs|No|ca|lit|pl|approx|Inc))\.$")
_PEJORATIVE = re.compile(
    r"\bslurs?\b|p[ei]jorativ|derogat|offensive|\binsult|epithet|disparag|contempt|derisive|term of abuse|demeaning"
    r"|(?:racist|sexist|misogynist|homophobic|transphobic|antisemitic)\w* (?:\w+ )?(?:term|word|name|phrase)",
    re.IGNORECASE,
)
# What the head noun of "Zorp is a ..." makes the subject.
_HEADS: dict[str, str] = {
    "word": "term|word|slur|slang|epithet|insult|pejorative|phrase|expression|neologism|nickname|name|label|slogan"
    "|acronym|abbreviation|initialism|portmanteau|exonym|profanity|catchphrase|euphemism|ethnophaulism",
    "title": "book|novel|film|movie|documentary|song|single|album|play|poem|essay|series|episode|sitcom|game|podcast"
    "|magazine|newspaper|website|blog|forum|subreddit|rally|attack|shooting|campaign|conference|controversy|case",
    "general": "organi[sz]ation|party|company|band|institute|foundation|tank|publisher|network|politician|activist"
    "|author|writer|commentator|blogger|youtuber|personality|influencer|journalist|singer|rapper|actor|actress",
}
_HEAD = re.compile("|".join(rf"\b(?P<{kind}>{nouns})s?\b" for kind, nouns in _HEADS.items()), re.IGNORECASE)
_TYPES: dict[str, Kind] = {
    **dict.fromkeys(("Work", "Event"), "title"),
    **dict.fromkeys(("Person", "Organisation", "Agent", "Place", "Species"), "general"),
}


def is_article(title: str, description: str = "") -> bool:
    """Not a list, nor a page that only tells apart the things of one name."""
    return not _NOT_ARTICLES.match(title) and not re.search(r"\b(?:may|can) (?:also )?refer to:", description[:200])


def split_title(title: str) -> tuple[str, str]:
    """`Zorp (slur)` is the term *Zorp* with the qualifier *slur*."""
    found = re.fullmatch(r"(.+?) \(([^()]+)\)", title)
    return (found[1], found[2]) if found else (title, "")


def shorten(description: str) -> str:
    """The first sentence or two, without asides on pronunciation and origin."""
    text, changed = tidy(description), 1
    while changed:
        text, changed = re.subn(r" \([^()]*\)(?!\w)| ?\[[^][]*\]", "", text)
    kept = ""
    for end in re.finditer(r"[.!?][\"”’']?(?= [\"“‘']?[^\Wa-z]|$)|$", text):
        sentences = text[: end.end()]
        if _ABBREVIATION.search(sentences) and sentences != text:
            continue
        if kept and (len(kept) >= _SHORT or len(sentences) > _LONG or not end[0]):
            break
        kept = sentences
    return kept if len(kept) <= _LONG else kept[:_LONG].rpartition(" ")[0].rstrip(",;:") + "…"


def subject_of(title: str, description: str, types: Iterable[str]) -> Kind:
    """`word` if the article is about a word. Its own words come first, as DBpedia's types are partly guessed."""
    sentence = shorten(description)
    verb = re.search(r" (?:is|are|was|were) ", sentence)
    predicate = re.sub(r"^(?:\w+ ){1,3}name of ", "", sentence[verb.end() :] if verb else sentence)
    phrase = re.split(r"\. | (?:of|for|by|about|in|on|to|from|that|which|who|with|used|known|and the) ", predicate)[0]
    opening = re.match(r"(?:In [^,]+, )?[Tt]he (?:\w+ )?(?:term|word|phrase|expression)s?\b", sentence)
    for text in (split_title(title)[1], opening[0] if opening else "", phrase):
        if heads := [found.lastgroup for found in _HEAD.finditer(text)]:
            return "word" if heads[-1] == "word" else "title" if heads[-1] == "title" else "general"
    if re.search(r"\(born |\b\d{4} ?– ?[\w ,]*\d{4}\)", description[:150]):
        return "general"
    return next((kind for name, kind in _TYPES.items() if name in types), "concept")


def usage(title: str, description: str, categories: Iterable[str]) -> tuple[tuple[str, ...], str]:
    """The labels and qualifier of a word. A category's name proposes a loaded label, and the article must agree."""
    names = "\n".join(categories)
    labels = {
        label
        for label, pattern in (("slur", r"\bslurs\b"), ("derogatory", r"\bpejorative"), ("slang", r"\bslang\b"))
        if re.search(pattern, names, re.IGNORECASE)
    }
    lead = f"{split_title(title)[1]} {shorten(description)}"
    if not is_loaded(labels) or not _PEJORATIVE.search(f"{lead} {description}"):
        return in_order(labels & {"slang"}), ""
    hedged = re.search(r"\b(usually|often|sometimes)\b[^.]{0,40}?(?:" + _PEJORATIVE.pattern + ")", lead)
    return in_order(labels), hedged[1] if hedged else "" if _PEJORATIVE.search(lead) else "sometimes"


def spelt_as_in(description: str, term: str) -> str:
    """Every title starts with a capital; the text shows whether the word does."""
    lower = term[:1].lower() + term[1:]
    return lower if re.search(rf"(?<!\w){re.escape(lower)}(?!\w)", description) else term


def redirect_forms(term: str, redirects: Iterable[str]) -> Iterator[Form]:
    """A redirect may be a misspelling, a subtopic or an opposite, so only a close spelling counts as the word."""
    letters = re.sub(r"\W", "", term.lower())
    forms: dict[str, Form] = {}
    for title in sorted(filter(is_article, redirects)):
        text, qualifier = split_title(title)
        other = re.sub(r"\W", "", text.lower())
        alike = other[:1] == letters[:1] and SequenceMatcher(None, letters, other).ratio() >= 0.8
        # A qualifier says that the bare word mainly means something else.
        is_close = other == letters or (alike and not qualifier and len(text.split()) <= len(term.split()))
        forms.setdefault(term_key(text), Form(text, "variant" if is_close else "related"))
    return (form for key, form in forms.items() if key != term_key(term))
