"""What the graph is made of."""

from typing import Literal

import msgspec

from ontology.labels import Frequency, Kind, is_loaded

# Strongest first. A variant is another spelling; a related name is broader, narrower or only associated.
# A form that a curator "kept" links in any letter case.
FormKind = Literal["kept", "inflection", "variant", "synonym", "short", "related"]


class Form(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A way to write a sense, other than its entry's term."""

    text: str
    kind: FormKind = "variant"


class Sense(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One meaning from one source. Readers leave `id` and `same_as` for the build to fill."""

    definition: str = ""
    pos: str = ""
    labels: tuple[str, ...] = ()
    qualifier: str = ""
    targets: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()
    examples: tuple[str, ...] = ()
    frequency: Frequency = ""
    kind: Kind = "word"
    source: str = ""
    url: str = ""
    license: str = ""
    concept: str = ""  # the IRI of the ontology's entity
    id: str = ""
    same_as: str = ""  # the sense that says the same thing and is shown in this one's place
    ruling: Literal["", "show", "lead"] = ""  # a curator's: never hide it; or also put it first in any context

    @property
    def loaded(self) -> bool:
        return is_loaded(self.labels)

    @property
    def model_written(self) -> bool:
        return self.source == "starter"


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A term in one language. Readers may yield a term many times; the build joins them and fills `id`."""

    term: str
    lang: str
    senses: tuple[Sense, ...]
    id: str = ""

    @property
    def forms(self) -> tuple[Form, ...]:
        return tuple(dict.fromkeys(form for sense in self.senses for form in sense.forms))


class Concept(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A node of a source's class tree, thesaurus or category system."""

    iri: str
    label: str
    broader: tuple[str, ...] = ()
    source: str = ""


class Credit(msgspec.Struct, frozen=True):
    """Who made a source, and on what terms."""

    name: str
    kind: str
    title: str
    url: str = ""
    license: str = ""
    senses: int = 0
