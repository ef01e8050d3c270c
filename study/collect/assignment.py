"""Giving people places, ordering their posts, and adding places for posts that need more answers."""

import random
from collections import Counter, defaultdict
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from study.collect.store import Study, add_places
from study.collect.tables import answers, people, places, posts, settings
from study.design.model import Arm
from study.design.places import arrange

SETTLED = 2 / 3  # a post is disputed while its leading answer has a smaller share

Wanted = defaultdict[tuple[str, Arm], Counter[int]]


def take_place(connection: Connection, group: str, now: float) -> Row[Any] | None:
    """The group's next free place, or else the one abandoned longest; until it is needed, its holder can return."""
    connection.execute(select(settings.c.id).with_for_update())
    free = select(places).outerjoin(people).where(places.c.group == group, people.c.number.is_(None))
    if place := connection.execute(free.order_by(places.c.number).limit(1)).first():
        return place
    lapsed = select(people.c.place).where(people.c.group == group, people.c.lapses_at < now)
    number = connection.scalar(lapsed.order_by(people.c.lapses_at).limit(1).with_for_update(skip_locked=True))
    if number is None:
        return None
    connection.execute(update(people).where(people.c.place == number).values(release("replaced")))
    return connection.execute(select(places).where(places.c.number == number)).one()


def release(state: str) -> dict[str, Any]:
    """The changes to someone whose place is now free."""
    return {"state": state, "place": None, "lapses_at": None}


def make_queue(study: Study, connection: Connection, person: Row[Any]) -> list[int]:
    """Their posts in a new order for each phase, with the checks mixed in. A skipped post never comes back."""
    design = study.design
    chance = random.Random(f"{design.seed} {person.place} {person.finished}")
    own = connection.scalars(select(places.c.posts).where(places.c.number == person.place)).one()
    gold = chance.sample(study.gold, min(len(study.gold), design.quality.gold_each))
    skips = select(answers.c.post).where(answers.c.person == person.number, answers.c["values"].is_(None))
    skipped = set(connection.scalars(skips))
    queue = [post for post in (*own, *gold) if post not in skipped] + study.attention
    chance.shuffle(queue)
    return queue


def top_up(study: Study) -> Counter[str]:
    """Add places to make up for skipped posts and, if the design asks, for disputed ones. Returns how many by group."""
    design, added = study.design, Counter[str]()
    with study.database.write() as connection:
        connection.execute(select(settings.c.id).with_for_update())
        for extra, wanted in ((False, _short(study, connection)), (True, _disputed(study, connection))):
            first = connection.scalars(select(func.count()).select_from(places)).one()
            made = arrange(design, wanted, random.Random(f"{design.seed} {first}"))
            add_places(connection, made, first, extra=extra)
            added.update(place.group for place in made)
    return added


def _short(study: Study, connection: Connection) -> Wanted:
    skips = select(people.c.place, answers.c.post).join(answers).where(answers.c["values"].is_(None))
    skipped = {(place, post) for place, post in connection.execute(skips)}
    quotas = {group.id: group.quota for group in study.design.groups}
    wanted: Wanted = defaultdict(Counter)
    for place in connection.execute(select(places).where(~places.c.extra)):
        cell = wanted[place.group, place.arm]
        for post in place.posts:
            cell[post] = cell.get(post, quotas[place.group]) - ((place.number, post) not in skipped)
    return defaultdict(Counter, {key: +cell for key, cell in wanted.items()})


def _disputed(study: Study, connection: Connection) -> Wanted:
    """Judged on each person's latest answer to the primary question, once a post has all that were planned."""
    design, question = study.design, study.design.primary_question.id
    wanted: Wanted = defaultdict(Counter)
    if not design.assignment.disputed_extra:
        return wanted
    given = select(answers.c.post, answers.c.person, answers.c["values"]).join(people).join(posts)
    given = given.where(people.c.place.is_not(None), posts.c.kind == "post", answers.c["values"].is_not(None))
    latest: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for post, person, values in connection.execute(given.order_by(answers.c.phase)):
        latest[post][person] = repr(values.get(question))
    served = {post for own in connection.scalars(select(places.c.posts).where(places.c.extra)) for post in own}
    planned = len(design.arms) * sum(group.quota for group in design.groups)
    for post, votes in sorted(latest.items()):
        if (
            post not in served
            and len(votes) >= planned
            and max(Counter(votes.values()).values()) / len(votes) < SETTLED
        ):
            for cell in ((group, arm) for group in design.group_ids for arm in design.arms):
                wanted[cell][post] = design.assignment.disputed_extra
    return wanted
