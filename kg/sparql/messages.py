"""Queries, their answers and result formats, and how they travel to and from the worker process."""

from typing import IO, Literal, TypeVar

import msgspec

from workspace.errors import GlossatorError, LimitError
from workspace.settings import Limits

# For SELECT and ASK, then for CONSTRUCT and DESCRIBE. The first of each is its default.
RESULT_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPH_FORMATS = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "jsonld": "application/ld+json",
    "rdfxml": "application/rdf+xml",
}

# Clients and file names have other words for them, and SPARQLWrapper says "xml" for a graph too.
_OTHER_NAMES = {
    "json": ("json", "jsonld"),
    "xml": ("xml", "rdfxml"),
    "json-ld": ("jsonld",),
    "n3": ("turtle",),
    "nt": ("ntriples",),
    "rdf": ("rdfxml",),
    "rdf+xml": ("rdfxml",),
    "ttl": ("turtle",),
}

READ_ONLY = "SPARQL here is read-only: ask with SELECT, ASK, CONSTRUCT or DESCRIBE."

Fault = Literal["query", "limit", "format", "store"]
Message = TypeVar("Message")


class StoppedError(LimitError):
    """A query that was accepted, then ran into a limit."""


class FormatError(GlossatorError):
    """None of the formats asked for can hold this kind of result."""


class Query(msgspec.Struct, frozen=True):
    """`formats` is in order of preference. Naming any graph replaces the dataset, as FROM does."""

    text: str
    formats: tuple[str, ...] = ("json", "turtle")
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()


class Answer(msgspec.Struct, frozen=True):
    """A whole result; never part of one."""

    format: str
    body: bytes

    @property
    def media_type(self) -> str:
        return (RESULT_FORMATS | GRAPH_FORMATS)[self.format]


class Job(msgspec.Struct, frozen=True):
    """The store is in a `folder`, or is `nquads` to hold in memory; with neither, it is the last job's."""

    query: Query
    limits: Limits
    folder: str = ""
    nquads: bytes = b""
    in_memory: bool = False


class Reply(msgspec.Struct, frozen=True):
    answer: Answer | None = None
    fault: Fault = "query"
    reason: str = ""


def formats_named(name: str) -> tuple[str, ...]:
    """The formats that a word or a media type can mean; none if it is unknown."""
    name = name.lower()
    known = RESULT_FORMATS | GRAPH_FORMATS
    return _OTHER_NAMES.get(name) or tuple(format for format in known if name in (format, known[format]))


def send(pipe: IO[bytes], message: Job | Reply) -> None:
    content = msgspec.msgpack.encode(message)
    pipe.write(len(content).to_bytes(8))
    pipe.write(content)
    pipe.flush()


def receive(pipe: IO[bytes], kind: type[Message]) -> Message:
    size = int.from_bytes(pipe.read(8))
    content = pipe.read(size)
    if not size or len(content) < size:
        raise EOFError
    return msgspec.msgpack.decode(content, type=kind)
