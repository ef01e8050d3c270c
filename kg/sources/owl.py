"""An OWL ontology's annotations and class tree, read with owlready2."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

import owlready2

from workspace.errors import GlossatorError
from workspace.files import open_input

_OWL = "http://www.w3.org/2002/07/owl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"


def _xml_fault(path: Path) -> str:
    """owlready2 says only where it stopped. Reading again says why, such as a limit on entities or on unpacking."""
    with open_input(path) as file:
        try:
            expat.ParserCreate().ParseFile(file.stream)
        except expat.ExpatError as error:
            return str(error)
    return ""


class Ontology:
    """Reads triples, not owlready2's Python classes, which fail where an entity is both class and individual."""

    def __init__(self, path: Path) -> None:
        self._world = owlready2.World()
        with open_input(path) as file:
            try:
                # `load` would also fetch owl:imports, and import any Python module that the file names.
                self._world.get_ontology("urn:glossator:source#").graph.parse(file.stream, default_base="urn:source#")
            except (owlready2.OwlReadyOntologyParsingError, ValueError) as error:
                cause = _xml_fault(path) or error.__cause__ or error
                raise GlossatorError(f"{path} is not whole RDF/XML or OWL/XML: {cause}") from error
        self.classes = {self._name(node) for node in self._subjects(_TYPE, _OWL + "Class")} - {""}
        self.individuals = {self._name(node) for node in self._subjects(_TYPE, _OWL + "NamedIndividual")} - {""}
        self.parents: dict[str, list[str]] = defaultdict(list)
        for predicate in (_SUBCLASS, _TYPE):
            for child, parent in self._links(predicate):
                if (iri := self._name(parent)) and not iri.startswith(_OWL):
                    self.parents[self._name(child)].append(iri)

    def texts(self, predicate: str) -> dict[str, list[tuple[str, str]]]:
        """For each entity, the language and text of its values. Values that are IRIs or numbers are left out."""
        found = defaultdict(list)
        for node, lang, text in self._texts(predicate):
            found[self._name(node)].append((lang, text))
        return found

    def linked_by(self, predicate: str) -> set[str]:
        """The entities that point to another by this property."""
        return {self._name(subject) for subject, _ in self._links(predicate)}

    def axiom_notes(self, predicate: str) -> Iterator[tuple[str, str, str, str]]:
        """What axioms say about the names they annotate: the entity, the name's language, the name, the note."""
        sources = dict(self._links(_OWL + "annotatedSource"))
        names = {node: (lang, text) for node, lang, text in self._texts(_OWL + "annotatedTarget")}
        for node, _, note in self._texts(predicate):
            if node in sources and node in names:
                yield self._name(sources[node]), *names[node], note

    def lineage(self, iri: str) -> set[str]:
        """The entity and all that it is a kind or an instance of."""
        found, waiting = {iri}, [iri]
        while waiting:
            new = set(self.parents.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found

    def _name(self, node: int) -> str:
        return str(self._world._unabbreviate(node)) if node > 0 else ""

    def _links(self, predicate: str) -> list[tuple[int, int]]:
        triples = self._world._get_obj_triples_spo_spo(None, self._world._abbreviate(predicate), None)
        return [(subject, target) for subject, _, target in triples]

    def _subjects(self, predicate: str, target: str) -> list[int]:
        wanted = self._world._abbreviate(target)
        return [subject for subject, found in self._links(predicate) if found == wanted]

    def _texts(self, predicate: str) -> Iterator[tuple[int, str, str]]:
        triples = self._world._get_data_triples_spod_spod(None, self._world._abbreviate(predicate), None, None)
        for node, _, value, kind in triples:
            if isinstance(value, str) and value.strip():
                tag = kind[1:] if isinstance(kind, str) and kind.startswith("@") else "en"
                yield node, tag.lower().replace("_", "-").split("-")[0], value
