"""Identifiers, which come from content so that they outlive a rebuild."""

import hashlib
import re
import unicodedata
from urllib.parse import quote

PREFIX = "urn:glossator:"


def tidy(text: str) -> str:
    """One spelling for text that differs only in white space or in how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_acronym(term: str) -> bool:
    """Written in capitals, bar a small letter or a plural: IS, QoL, SJWs."""
    capitals = sum(map(str.isupper, term))
    return " " not in term and (term.isupper() or (capitals > 1 and capitals > sum(map(str.islower, term))))


def term_key(term: str) -> str:
    """What two terms share if they are one entry."""
    term = tidy(term).replace("’", "'")
    return term if is_acronym(term) else term.lower()


def entry_id(lang: str, term: str) -> str:
    return f"{PREFIX}entry:{lang}:{quote(term_key(term), safe='')}"


def sense_id(entry: str, source: str, pos: str, gloss: str) -> str:
    return f"{PREFIX}sense:{digest(chr(0).join((entry, source, pos, gloss)).encode(), 16)}"


def digest(content: bytes, length: int = 12) -> str:
    return hashlib.sha256(content).hexdigest()[:length]


def language_code(written: str) -> str:
    """The language of a tag, without its region: `en-GB` and `EN` are `en`."""
    if found := re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]+)*", written.strip().lower()):
        return found[1]
    raise ValueError(f"{written!r:.40} is not a language code, such as en, nl or ko")


def is_iri(text: str) -> bool:
    """Whether a triple store will take it."""
    from pyoxigraph import NamedNode

    try:
        NamedNode(text)
    except ValueError:
        return False
    return True
