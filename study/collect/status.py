"""How far a study has got, by group, arm and phase."""

import time
from collections import Counter

import msgspec
from sqlalchemy import func, select

from study.collect.store import Study
from study.collect.tables import answers, people, places, posts, settings


class Progress(msgspec.Struct):
    """`open` places are free or abandoned. `answers` are those of the places' holders, towards the quota."""

    group: str
    arm: str
    phase: int
    places: int
    open: int
    finished: int
    answers: int
    wanted: int
    posts_at_quota: int


class Status(msgspec.Struct):
    """`people` counts them by state."""

    name: str
    title: str
    simulated: bool
    closed: bool
    snapshot: str
    posts: int
    people: dict[str, int]
    erased: int
    skipped: int
    progress: list[Progress]

    @property
    def columns(self) -> list[str]:
        return [name.replace("_", " ").capitalize() for name in Progress.__struct_fields__]

    @property
    def rows(self) -> list[tuple[str | int, ...]]:
        return list(map(msgspec.structs.astuple, self.progress))

    @property
    def sentences(self) -> list[str]:
        state = "Simulated: these are synthetic annotators" if self.simulated else "Closed" if self.closed else "Open"
        counts = ", ".join(f"{count:,} {name}" for name, count in self.people.items()) or "nobody yet"
        return [
            f"{state}. {self.posts:,} posts, snapshot {self.snapshot}.",
            f"People: {counts}. Withdrawn: {self.erased:,}. Posts skipped: {self.skipped:,}.",
        ]


def status(study: Study) -> Status:
    design, now, is_skip = study.design, time.time(), answers.c["values"].is_(None)
    cell = (people.c.group, people.c.arm, answers.c.phase, answers.c.post)
    tally = select(*cell, func.count()).select_from(answers).join(people).join(posts).group_by(*cell)
    tally = tally.where(people.c.place.is_not(None), ~people.c.extra, posts.c.kind == "post", ~is_skip)
    holders = select(places.c.group, places.c.arm, people.c.finished, people.c.lapses_at).outerjoin(people)
    with study.database.still() as connection:
        stored = connection.execute(select(settings.c.closed, settings.c.erased)).one()
        total = connection.scalars(select(func.count()).where(posts.c.kind == "post")).one()
        skipped = connection.scalars(select(func.count()).where(is_skip)).one()
        states = Counter(connection.scalars(select(people.c.state).order_by(people.c.state)))
        seats, counts = connection.execute(holders).all(), connection.execute(tally).all()
    quotas = {group.id: group.quota for group in design.groups}
    progress = {
        (group, arm, phase): Progress(group, arm, phase, 0, 0, 0, 0, total * quota, 0)
        for group, quota in quotas.items()
        for arm in design.arms
        for phase in range(1, design.phases + 1)
    }
    for group, arm, finished, lapses_at in seats:
        for own in (progress[group, arm, phase] for phase in range(1, design.phases + 1)):
            own.places += 1
            own.open += finished is None or (lapses_at or now) < now
            own.finished += (finished or 0) >= own.phase
    for group, arm, phase, _, count in counts:
        progress[group, arm, phase].answers += count
        progress[group, arm, phase].posts_at_quota += count >= quotas[group]
    return Status(
        study.name, design.title, study.simulated is not None, stored.closed, study.snapshot, total, dict(states),
        stored.erased, skipped, list(progress.values()),
    )  # fmt: skip
