"""The branches of the sources' class trees."""

from collections import defaultdict
from collections.abc import Iterable

from ontology.records import Concept


class Branches:
    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.labels: dict[str, str] = {}
        self._narrower: dict[str, list[str]] = defaultdict(list)
        for concept in concepts:
            self.labels[concept.iri] = concept.label
            for broader in concept.broader:
                self._narrower[broader].append(concept.iri)

    def __contains__(self, iri: str) -> bool:
        return iri in self.labels or iri in self._narrower

    def below(self, tops: Iterable[str]) -> set[str]:
        """These concepts and all under them. Category systems have cycles."""
        found = set(tops)
        waiting = list(found)
        while waiting:
            new = set(self._narrower.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found
