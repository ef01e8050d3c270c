"""Who takes part: personal links, groups from a Prolific export, and erasure."""

import hashlib
import re
import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from study.agreement.spelling import fold, listed
from study.collect.store import Study
from study.collect.tables import people, roster, settings
from workspace.errors import GlossatorError
from workspace.tables import as_text, open_table

MOST_INVITATIONS = 10_000
PROLIFIC_ID = re.compile(r"[A-Za-z0-9]{1,64}")

_TOKEN = re.compile(r"[\w-]{32}", re.ASCII)
_NO_VALUE = ("", "consent_revoked", "data_expired")
_BY_TOKEN = select(people, select(settings.c.closed).scalar_subquery().label("closed")).where(
    people.c.token_hash == bindparam("hash")
)
_BY_TOKEN_LOCKED = _BY_TOKEN.with_for_update(of=people)


class UnknownPersonError(GlossatorError):
    """No such link or id, or its owner has withdrawn."""


def new_token() -> str:
    """A person's only credential. The database keeps just its hash."""
    return secrets.token_urlsafe(24)


def new_person(token: str, state: str, **fields: Any) -> dict[str, Any]:
    return {"pseudonym": f"a{secrets.token_hex(6)}", "token_hash": _hash(token), "state": state, **fields}


def find(connection: Connection, token: str, *, lock: bool = False) -> Row[Any]:
    """Their row, with whether the study is `closed`."""
    if not (person := connection.execute(_BY_TOKEN_LOCKED if lock else _BY_TOKEN, {"hash": _hash(token)}).first()):
        raise UnknownPersonError("This link is not valid. It may be incomplete, or its owner may have withdrawn.")
    return person


def join(study: Study, token: str, group: str = "", prolific_id: str = "", session: str = "") -> None:
    """Record a newcomer's consent. The token was made with the form, so sending that twice makes one person."""
    if not _TOKEN.fullmatch(token):
        raise GlossatorError("The form was incomplete: open your link again.")

    def add(connection: Connection) -> None:
        if connection.scalar(select(settings.c.closed).with_for_update()):
            raise GlossatorError("This study is closed.")
        if connection.scalar(select(people.c.number).where(people.c.token_hash == _hash(token))):
            return
        if prolific_id and connection.scalar(select(people.c.number).where(people.c.prolific_id == prolific_id)):
            # An id is no secret, so it never opens anyone's pages.
            raise GlossatorError(
                "This Prolific id has already joined. Go on in the browser where you began, or with your personal "
                "link, or ask the researcher for a new link."
            )
        fields = {"group": group or None, "prolific_id": prolific_id or None, "prolific_session": session or None}
        connection.execute(insert(people), new_person(token, "consented", consented_at=time.time(), **fields))

    study.database.transact(add)


def invite(study: Study, count: int, group: str = "") -> list[tuple[int, str]]:
    """The reference number and token of each of `count` new people."""
    if group not in ("", *study.design.group_ids):
        raise GlossatorError(f"There is no group {group!r:.60}: choose from {', '.join(study.design.group_ids)}.")
    if not 1 <= count <= MOST_INVITATIONS:
        raise GlossatorError(f"Invite from 1 to {MOST_INVITATIONS:,} people at a time.")
    add = insert(people).returning(people.c.number)
    with study.database.write() as connection:
        return [
            (connection.scalars(add, new_person(token, "invited", group=group or None)).one(), token)
            for token in (new_token() for _ in range(count))
        ]


def renew_link(study: Study, who: str) -> str:
    """A new token for someone who has lost theirs. The old one stops working."""
    token = new_token()
    with study.database.write() as connection:
        number = _named(connection, who).number
        connection.execute(update(people).where(people.c.number == number).values(token_hash=_hash(token)))
    return token


def erase(study: Study, *, token: str = "", who: str = "") -> None:
    """Remove someone and all that they did, which frees their place. Only a count of erasures remains."""
    with study.database.write() as connection:
        connection.execute(update(settings).values(erased=settings.c.erased + 1))
        id = who.strip().lower()
        listing = PROLIFIC_ID.fullmatch(id) and connection.execute(delete(roster).filter_by(prolific_id=id)).rowcount
        try:
            person = find(connection, token) if token else _named(connection, who)
            connection.execute(delete(roster).where(roster.c.prolific_id == person.prolific_id))
            connection.execute(delete(people).where(people.c.number == person.number))
        except UnknownPersonError:
            if not listing:  # an export may list people who never came
                raise
    study.database.scrub()


def import_groups(study: Study, path: str, columns: Sequence[str], encoding: str | None = None) -> tuple[int, int]:
    """Read a Prolific export. Returns how many got a group, and how many of them had already joined in another.

    Someone is in the first group that lists one of their cells. If the design has one group, the cells themselves
    become the groups of the report.
    """
    groups, found = study.design.groups, dict[str, str]()
    with open_table(path, expect=["Participant id", *columns], encoding=encoding) as table:
        id_column = table.require("Participant id", "a header `Participant id`, in place of one of")
        names = [table.require(column, "--column") for column in columns]
        for row in table:
            id = as_text(row.cells.get(id_column)).strip().lower()
            cells = [cell for name in names if (cell := fold(as_text(row.cells.get(name)))) not in _NO_VALUE]
            if not cells:
                continue
            if not PROLIFIC_ID.fullmatch(id):
                raise table.error(row, f"{id!r:.40} is not a Prolific id")
            matching = (group.id for group in groups if set(cells) & set(map(fold, (group.id, *group.values))))
            group = ", ".join(cells) if len(groups) == 1 else next(matching, None)
            if group is None:
                raise table.error(row, f"no group of the design has {listed(cells)} among its `values`")
            if found.setdefault(id, group) != group:
                raise table.error(row, f"{id} is in both {found[id]!r} and {group!r}")
    with study.database.write() as connection:
        connection.execute(select(settings.c.id).with_for_update())
        merged = {row.prolific_id: row.group for row in connection.execute(select(roster))} | found
        connection.execute(delete(roster))
        if merged:
            connection.execute(insert(roster), [{"prolific_id": id, "group": group} for id, group in merged.items()])
        joined = connection.execute(select(people.c.prolific_id, people.c.group).where(people.c.group.is_not(None)))
        return len(found), sum(len(groups) > 1 and found.get(id, group) != group for id, group in joined)


def _named(connection: Connection, who: str) -> Row[Any]:
    """By Prolific id, pseudonym or the reference number of the payment sheet."""
    who = who.strip().lower()
    is_number = re.fullmatch(r"[0-9]{1,9}", who)
    named = people.c.number == int(who) if is_number else (people.c.prolific_id == who) | (people.c.pseudonym == who)
    if not (PROLIFIC_ID.fullmatch(who) and (person := connection.execute(select(people).where(named)).first())):
        raise UnknownPersonError(f"Nobody has the Prolific id, pseudonym or reference {who!r:.70}.")
    return person


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
