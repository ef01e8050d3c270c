"""The part of wiktextract's record that we use. The Action API's wikitext is reduced to the same shape."""

import msgspec


class Example(msgspec.Struct, gc=False):
    text: str = ""


class Link(msgspec.Struct, gc=False):
    word: str = ""


class RecordForm(msgspec.Struct, gc=False):
    form: str = ""
    tags: list[str] = []


class RecordSense(msgspec.Struct, gc=False):
    """`glosses` has the parent's gloss first; `raw_glosses` has the same, each after its "(label, label)"."""

    glosses: list[str] = []
    raw_glosses: list[str] = []
    tags: list[str] = []
    raw_tags: list[str] = []
    topics: list[str] = []
    form_of: list[Link] = []
    alt_of: list[Link] = []
    examples: list[Example] = []


class Record(msgspec.Struct, gc=False):
    """One word, part of speech and etymology. Redirects have no `pos`."""

    word: str = ""
    pos: str = ""
    lang_code: str = ""
    forms: list[RecordForm] = []
    senses: list[RecordSense] = []
