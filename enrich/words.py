"""Splitting text into words and symbols, in the same way for terms and for posts."""

import regex

from enrich.folding import fold

_LETTER = r"\p{L}\p{N}\p{M}\u200c\u200d\u00ad\u2060"
_CLITIC = r"['’](?i:s|d|ll|re|ve|m)(?![\p{L}\p{N}])"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_PART = rf"[[{_LETTER}]--[{_UNSPACED}\uFE0F\u20E3]]"

# A hyphen or underscore between words is left out like a space, so that "glim-folk" is "glim folk".
TOKEN = regex.compile(
    rf"(?P<word>(?=[\p{{L}}\p{{N}}])(?:{_PART}+(?:(?!{_CLITIC})['’]{_PART}+)*|[{_UNSPACED}])|(?<=\p{{L}}){_CLITIC})"
    r"|(?<=[\p{L}\p{N}\p{M}])[-‐‑_](?=[\p{L}\p{N}])"
    r"|(?P<symbol>\p{Regional_Indicator}{2}|[^\s\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}\p{M}]"
    r"[\p{Emoji_Modifier}\uFE0F]?(?:\u200d\p{Extended_Pictographic}[\p{Emoji_Modifier}\uFE0F]?){0,9})",
    regex.V1,
)
_SKIN_TONE = regex.compile(r"\p{Emoji_Modifier}")


def symbol_key(symbol: str) -> str:
    return symbol if len(symbol) == 1 and symbol != "’" else fold(_SKIN_TONE.sub("", symbol))


def term_keys(term: str) -> tuple[str, ...]:
    """The folded tokens of a term."""
    if term.isascii() and term.replace(" ", "").isalnum():
        return tuple(term.lower().split())
    return tuple(fold(word) if word else symbol_key(symbol) for word, symbol in TOKEN.findall(term) if word or symbol)
