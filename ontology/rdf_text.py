"""Turtle and compact JSON-LD, a subject at a time.

rdflib takes ten times as long. pyoxigraph writes only expanded JSON-LD, and short names that rdflib cannot read.
"""

import functools
import json
import re
from collections.abc import Iterable
from typing import BinaryIO

from pyoxigraph import Literal, NamedNode

from ontology.rdf_prefixes import PREFIXES

Properties = dict[NamedNode, list[NamedNode | Literal]]

_TYPE = NamedNode(PREFIXES["rdf"] + "type")
_BOOLEAN, _STRING = (NamedNode(PREFIXES["xsd"] + name) for name in ("boolean", "string"))
_PLAIN_NAME = re.compile(r"\w[\w.-]*(?<!\.)", re.ASCII)  # needs no escapes
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}


def write_turtle(nodes: Iterable[tuple[NamedNode, Properties]], out: BinaryIO) -> None:
    out.writelines(f"@prefix {prefix}: <{namespace}> .\n".encode() for prefix, namespace in PREFIXES.items())
    for subject, properties in nodes:
        said = (
            f"{'a' if predicate == _TYPE else _in_turtle(predicate)} {', '.join(map(_in_turtle, values))}"
            for predicate, values in properties.items()
        )
        lines = " ;\n    ".join(said)
        out.write(f"\n{_in_turtle(subject)} {lines} .\n".encode())


def write_json_ld(nodes: Iterable[tuple[NamedNode, Properties]], out: BinaryIO) -> None:
    context = {prefix: {"@id": namespace, "@prefix": True} for prefix, namespace in PREFIXES.items()}
    out.write(f'{{"@context": {json.dumps({"@version": 1.1, **context})},\n"@graph": ['.encode())
    encode, separator = json.JSONEncoder(ensure_ascii=False, sort_keys=True).encode, "\n"
    for subject, properties in nodes:
        node: dict[str, object] = {"@id": _short(subject.value)}
        for predicate, values in properties.items():
            is_type = predicate == _TYPE
            written = [_short(value.value) if is_type else _in_json(value) for value in values]
            node["@type" if is_type else _short(predicate.value)] = written if len(written) > 1 else written[0]
        out.write((separator + encode(node)).encode())
        separator = ",\n"
    out.write(b"\n]}\n")


@functools.lru_cache(1024)
def _in_turtle(term: NamedNode | Literal) -> str:
    if isinstance(term, NamedNode):
        return short if (short := _short(term.value)) != term.value else str(term)
    return term.value if term.datatype == _BOOLEAN else str(term)


def _in_json(term: NamedNode | Literal) -> object:
    if isinstance(term, NamedNode):
        return {"@id": _short(term.value)}
    if term.language:
        return {"@language": term.language, "@value": term.value}
    if term.datatype == _BOOLEAN:
        return term.value == "true"
    return term.value if term.datatype == _STRING else {"@type": _short(term.datatype.value), "@value": term.value}


@functools.lru_cache(1024)
def _short(iri: str) -> str:
    cut = max(map(iri.rfind, "#/:")) + 1
    prefix = _PREFIX_OF.get(iri[:cut])
    return f"{prefix}:{iri[cut:]}" if prefix and _PLAIN_NAME.fullmatch(iri, cut) else iri
