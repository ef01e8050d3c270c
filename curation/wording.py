"""Decisions, senses and posts in a few words, for the terminal and for sheets."""

from ontology.decisions import Change, Decision, Meaning
from ontology.posts import RankedSense
from ontology.records import Sense


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, length: int = 70) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def labels_of(sense: Sense | Meaning | RankedSense) -> list[str]:
    """As `parse_labels` reads them back."""
    return [f"{sense.qualifier} {label}".strip() if not place else label for place, label in enumerate(sense.labels)]


def describe_sense(sense: Sense | Meaning | RankedSense) -> str:
    notes = "; ".join(filter(None, (", ".join(labels_of(sense)), ", ".join(sense.targets))))
    return f"{f'({notes}) ' if notes else ''}{sense.definition or 'No definition.'} [{sense.source}]"


def describe_change(change: Change) -> str:
    action, new = change.action, change.meaning
    term = change.term if change.lang == "en" else f"{change.term} ({change.lang})"
    sense = f"“{clipped(change.senses[0].gloss or 'no definition')}”" if change.senses else ""
    always = ", first in any context" if change.always else ""
    if action == "undo":
        return f"undo {' '.join(change.undoes) if len(change.undoes) < 4 else counted(len(change.undoes), 'decision')}"
    if action == "allow":
        return f"allow only {counted(len(change.concepts), 'concept')} of {change.source}"
    if action == "override":
        ruling = f"as {term} {sense}" if sense else "as hidden"
        return f"override “{change.form}” in the post {change.post[:8]} {ruling}"
    if action == "merge":
        return f"merge {term} into {change.into}" if change.into else f"merge senses of {term} into {sense}"
    if action == "label" and new:
        return f"label {term} {sense} as {', '.join([*labels_of(new), *new.targets]) or 'plain'}"
    if new:
        return f"{action} {term}: {clipped(describe_sense(new), 140)}{always}"
    if change.branch:
        return f"{action} the branch {change.branch}"
    if change.form:
        return f"{action} the form “{change.form}” of {term}"
    return f"{action} the sense {sense} of {term}{always}" if sense else f"{action} {term}{always}"


def describe_decision(decision: Decision, undo: Decision | None = None) -> str:
    notes = [
        f"{decision.id}  {decision.time}  {decision.author}: {describe_change(decision)}",
        f"Reason: {decision.reason}" if decision.reason else "",
        f"Suggested by a program: {decision.suggested_by}" if decision.suggested_by else "",
        f"Undone by {undo.id}" if undo else "",
    ]
    return f"\n{'':14}".join(filter(None, notes))


def excerpt(text: str, start: int, end: int, reach: int) -> str:
    """A span, marked, with the words around it on one line."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    whole = f"{'…' * (start > reach)}{before}[{text[start:end]}]{after}"
    return " ".join(whole.split()) + "…" * (end + reach < len(text))
