"""One annotator's way through a study. Each step is one transaction, and repeating it changes nothing.

invited → consented → ready → working ⇄ paused → waiting (for the second phase) → working → done,
unless it ends in ineligible, full, excluded or replaced.
"""

import time
from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from study.collect.assignment import make_queue, release, take_place
from study.collect.forms import Form, Submission, read_submission
from study.collect.people import find
from study.collect.quality import intake_questions, is_excluded, passes, screen, work_done
from study.collect.store import Study
from study.collect.tables import answers, people, roster
from study.collect.treatments import Frozen, view
from study.design.model import Arm, Design
from workspace.errors import GlossatorError

Person = Row[Any]
Changes = dict[str, Any]

LONGEST_SECONDS = 600  # any longer on one post is time away

_CHANGE = update(people).where(people.c.number == bindparam("who"))
_ANSWER = insert(answers)


class IncompleteError(GlossatorError):
    """Nothing was saved; `problems` says why, by question."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("Some questions need another look.")
        self.problems = problems


def look_up(study: Study, token: str) -> Person:
    with study.database.read() as connection:
        return find(connection, token)


def step_of(person: Person) -> str:
    """Names the post in front of them, without saying which it is."""
    return f"{person.finished + 1}-{person.position + 1}"


def current(design: Design, person: Person) -> tuple[int, Arm]:
    """The number of the post in front of them, and how it is shown."""
    return person.queue[person.position], design.treatment(person.arm, person.finished + 1)


def opens_at(design: Design, person: Person) -> float:
    """When the second phase opens to someone who is waiting for it."""
    return float(person.active_at + design.gap_hours * 3600)


def known_group(study: Study, connection: Connection, person: Person) -> str | None:
    """By the design, their link or a Prolific export; None if they must be asked."""
    ids = study.design.group_ids
    if len(ids) == 1 or person.group:
        return str(person.group or ids[0])
    listed: str | None = connection.scalar(select(roster.c.group).where(roster.c.prolific_id == person.prolific_id))
    return listed


def consent(study: Study, token: str) -> None:
    _step(study, token, ("invited",), lambda connection, person, now: {"state": "consented", "consented_at": now})


def enrol(study: Study, token: str, form: Form) -> None:
    """Screen them and find them a place. Of what they answer here, only the group and the scores are kept."""
    design = study.design

    def change(connection: Connection, person: Person, now: float) -> Changes:
        changes: Changes = {"group": person.group}
        if person.state == "consented":
            options = {name: question.options for name, question in intake_questions(design).items()}
            if not (group := known_group(study, connection, person)):
                options["group"] = tuple(design.group_ids)
            chosen = {name: next(iter(form.get(name, ())), "") for name in options}
            if missing := [name for name in options if chosen[name] not in options[name]]:
                raise IncompleteError(dict.fromkeys(missing, "This question needs an answer."))
            selected, scores = screen(design, chosen)
            if not selected:
                return {"state": "ineligible", "group": None, "scores": scores}
            changes = {"group": group or chosen["group"], "scores": scores}
        if not (place := take_place(connection, changes["group"], now)):
            return changes | {"state": "full"}
        seat = {"place": place.number, "arm": place.arm, "extra": place.extra}
        return changes | seat | _active(design, person, "ready", now)

    _step(study, token, ("consented", "full"), change)


def start(study: Study, token: str) -> None:
    """Begin a phase, if its time has come, or come back from a break."""
    design = study.design

    def change(connection: Connection, person: Person, now: float) -> Changes:
        if person.state == "paused":
            return _active(design, person, "working", now)
        if person.state == "waiting" and now < opens_at(design, person):
            return {}
        if not (queue := make_queue(study, connection, person)):
            return _finished(design, person, now)
        return {"queue": queue, "position": 0} | _active(design, person, "working", now)

    _step(study, token, ("ready", "waiting", "paused"), change)


def pause(study: Study, token: str) -> None:
    _step(study, token, ("working",), lambda connection, person, now: _active(study.design, person, "paused", now))


def answer(study: Study, token: str, step: str, form: Form, *, skip: bool = False) -> bool:
    """Save the answer to the post at `step`. False if that is not the post in front of them: a first answer stands."""
    design, seen = study.design, look_up(study, token)
    if seen.state not in ("working", "paused") or step != step_of(seen):
        return False
    # All that can be is done before the transaction, for which others may be waiting.
    (post, treatment), phase = current(design, seen), seen.finished + 1
    submission = read_submission(design.questionnaire, view(study.frozen(post), treatment), form, skip=skip)
    if submission.problems:
        raise IncompleteError(submission.problems)
    row = answer_row(study.frozen(post), treatment, submission)
    row |= {"person": seen.number, "phase": phase, "post": post}

    def change(connection: Connection, person: Person, now: float) -> Changes:
        if step != step_of(person):
            return {}
        connection.execute(_ANSWER, row | {"seconds": round(min(max(now - person.active_at, 0), LONGEST_SECONDS), 1)})
        is_last = person.position + 1 == len(person.queue)
        if is_last or row["passed"] is False:
            work = work_done(connection, person.number)[person.number]
            if is_excluded(design, work, ends_first_phase=is_last and phase == 1):
                return release("excluded")
        if is_last:
            return _finished(design, person, now)
        return {"position": person.position + 1} | _active(design, person, "working", now)

    return _step(study, token, ("working", "paused"), change)


def answer_row(frozen: Frozen, treatment: Arm, submission: Submission) -> dict[str, Any]:
    return {
        "values": submission.values,
        "passed": passes(frozen.expected, submission.values),
        "treatment": treatment,
        "shown": view(frozen, treatment).record(),
        "flags": submission.flags or None,
    }


def _step(
    study: Study, token: str, states: tuple[str, ...], change: Callable[[Connection, Person, float], Changes]
) -> bool:
    def work(connection: Connection) -> bool:
        person = find(connection, token, lock=True)
        changes = change(connection, person, time.time()) if person.state in states and not person.closed else {}
        if changes:
            connection.execute(_CHANGE, changes | {"who": person.number})
        return bool(changes)

    return study.database.transact(work)


def _active(design: Design, person: Person, state: str, now: float) -> Changes:
    limits = design.assignment
    hours = limits.return_hours if person.finished else limits.break_hours if state == "paused" else limits.idle_hours
    return {"state": state, "active_at": now, "lapses_at": now + hours * 3600}


def _finished(design: Design, person: Person, now: float) -> Changes:
    changes = {"finished": person.finished + 1, "queue": [], "position": 0, "active_at": now}
    if person.finished + 1 == design.phases:
        return changes | {"state": "done", "lapses_at": None}
    return changes | {"state": "waiting", "lapses_at": now + (design.gap_hours + design.assignment.return_hours) * 3600}
