"""A study's people and answers at one moment, and which of those answers count."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, select

from study.collect.quality import Work, work_done
from study.collect.store import Study, all_posts
from study.collect.tables import answers, people, roster
from study.collect.treatments import Frozen


@dataclass(frozen=True)
class Records:
    """All but `answers` are by number. `groups` are those that may be published, with "" for a suppressed one."""

    study: Study
    posts: list[Frozen]
    people: dict[int, Row[Any]]
    work: Mapping[int, Work]
    groups: dict[int, str]
    answers: list[Row[Any]]

    def status(self, answer: Row[Any]) -> str:
        """Only a "counted" answer enters agreement. "extra" ones, being all on disputed posts, would bias it."""
        if standing := standing_of(self.people[answer.person]):
            return standing
        kind = self.posts[answer.post].kind
        if answer.values is None or kind != "post":
            return "skipped" if answer.values is None else kind
        return "extra" if self.people[answer.person].extra else "counted"

    def having(self, *statuses: str) -> Iterator[Row[Any]]:
        return (answer for answer in self.answers if self.status(answer) in statuses)


def standing_of(person: Row[Any]) -> str:
    """Why none of their answers count. Those who left after a whole phase do, so that the report shows dropouts."""
    return person.state if person.state == "excluded" or (person.state == "replaced" and not person.finished) else ""


def read_records(study: Study) -> Records:
    with study.database.still() as connection:
        everyone = {person.number: person for person in connection.execute(select(people).order_by(people.c.number))}
        listed = {row.prolific_id: row.group for row in connection.execute(select(roster))}
        # In an order that says nothing of when people came.
        ordered = select(answers).join(people).order_by(people.c.pseudonym, answers.c.phase, answers.c.post)
        given, posts, work = list(connection.execute(ordered)), all_posts(connection), work_done(connection)
    by_export = listed and len(study.design.groups) == 1
    groups = {
        number: listed.get(person.prolific_id, "") if by_export else person.group
        for number, person in everyone.items()
        if number in work
    }
    sizes = Counter(group for number, group in groups.items() if group and not standing_of(everyone[number]))
    named = publishable(sizes, study.design.smallest_group) if by_export or len(study.design.groups) > 1 else set()
    groups = {number: group if group in named else "" for number, group in groups.items()}
    return Records(study, posts, everyone, work, groups, given)


def publishable(sizes: Counter[str], smallest: int) -> set[str]:
    """A lone blank would name its group as surely as a name, so at least two groups and `smallest` people share it."""
    named = sorted(sizes, key=lambda group: (-sizes[group], group))
    hidden: list[int] = []
    while named and (sizes[named[-1]] < smallest or (hidden and (len(hidden) < 2 or sum(hidden) < smallest))):
        hidden.append(sizes[named.pop()])
    return set(named)
