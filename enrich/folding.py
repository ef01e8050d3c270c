"""The spelling under which a word is looked up."""

import unicodedata

import regex

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek})\p{M}+")
_LATIN_ACCENT = regex.compile("[\u0300-\u036f]+")
_FOREIGN = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_LATIN = regex.compile(r"\p{Latin}")

_SHAPES = {
    "a": "аαɑᴀ", "b": "вβьʙ", "c": "сϲᴄ", "d": "ԁđᴅ", "e": "еεєᴇ", "f": "ꜰ", "g": "ɡɢ", "h": "нһħʜ", "i": "іιıɪ",
    "j": "јᴊ", "k": "кκᴋ", "l": "ӏłʟ", "m": "мᴍ", "n": "пηɴ", "o": "оοøᴏ", "p": "рρþᴘ", "q": "ԛ", "r": "гяʀ",
    "s": "ѕꜱ", "t": "тτᴛ", "u": "υμᴜ", "v": "νᴠ", "w": "ωшԝᴡ", "x": "хχ", "y": "уγʏ", "z": "ζᴢ",
}  # fmt: skip
_LOOK_ALIKES = str.maketrans({shape: letter for letter, shapes in _SHAPES.items() for shape in shapes})


def fold(word: str) -> str:
    """No letter case, invisible characters or Greek accents (which capitals drop), and one kind of apostrophe."""
    if word.isascii():
        return word.lower()
    word = unicodedata.normalize("NFD", _INVISIBLE.sub("", word)).casefold()
    return unicodedata.normalize("NFC", _GREEK_ACCENT.sub("", word)).replace("’", "'")


def has_invisible(word: str) -> bool:
    """Joiners are ordinary spelling in Sinhala, Persian and emoji, but nothing invisible belongs in a Latin word."""
    return not word.isascii() and bool(_INVISIBLE.search(word) and _LATIN.search(word))


def unaccented(key: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", key)))


def plain_letters(key: str) -> str:
    """Styled and borrowed letters as the Latin ones they resemble. A word wholly in another alphabet is itself."""
    key = unicodedata.normalize("NFKC", key).casefold()
    return key if _FOREIGN.search(key) and not _LATIN.search(key) else key.translate(_LOOK_ALIKES)
