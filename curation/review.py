"""A sitting at the review queue. All of its state is in the log, so the next one starts where this one stopped."""

from collections.abc import Sequence

from curation.curator import Curator
from curation.suggestions import Item, queue
from curation.survey import Survey
from curation.wording import describe_change
from ontology.decisions import Change


class Review:
    """`items` holds what is left, and starts with the term in hand."""

    def __init__(self, curator: Curator, survey: Survey) -> None:
        self.curator, self.survey = curator, survey
        self.items: list[Item] = []
        self._made: list[tuple[str, list[str]]] = []
        self._refresh()

    @property
    def settled(self) -> int:
        return self.survey.mentions - sum(item.mentions for item in self.items)

    def decide(self, changes: Sequence[Change]) -> str:
        """Record the changes, and say what was done. A term with uses still unsettled stays in hand."""
        entry = self.items[0].draft.entry.id
        recorded = self.curator.decide(changes, "decided in review")
        if recorded:
            self._made.append((entry, [decision.id for decision in recorded]))
        is_deferred = changes[0].action == "defer"
        self._refresh("" if is_deferred else entry)
        return f"Recorded: {describe_change(changes[0])}"

    def undo(self) -> str:
        if not self._made:
            return "Nothing to undo in this sitting."
        entry, ids = self._made.pop()
        undone = self.curator.undo(ids, "undone in review")
        self._refresh(entry)
        return f"Undone: {describe_change(undone[0])}"

    def _refresh(self, in_hand: str = "") -> None:
        self.items = sorted(queue(self.survey, self.curator.snapshot), key=lambda item: item.draft.entry.id != in_hand)
