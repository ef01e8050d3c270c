"""The first format."""

from alembic.op import create_table
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, Text
from sqlalchemy.types import TypeEngine

revision = "1"
down_revision = None


def _required(**kinds: type[TypeEngine]) -> list[Column]:  # type: ignore[type-arg]
    return [Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    create_table(
        "settings",
        Column("id", Integer, primary_key=True, autoincrement=False),
        *_required(design=Text, snapshot=Text, version=Text, secret=Text, closed=Boolean, erased=Integer),
        Column("simulated", JSON),
    )
    for name, kinds in {
        "posts": _required(kind=Text, frozen=Text),
        "places": _required(group=Text, arm=Text, posts=JSON, extra=Boolean),
    }.items():
        create_table(name, Column("number", Integer, primary_key=True, autoincrement=False), *kinds)
    create_table(
        "people",
        Column("number", Integer, primary_key=True),
        *(Column(name, Text, nullable=False, unique=True) for name in ("pseudonym", "token_hash")),
        Column("prolific_id", Text, unique=True),
        Column("place", Integer, ForeignKey("places.number"), unique=True),
        *_required(state=Text, extra=Boolean, scores=JSON, finished=Integer, queue=JSON, position=Integer),
        *(Column(name, Text) for name in ("prolific_session", "group", "arm")),
        *(Column(name, Double) for name in ("consented_at", "active_at", "lapses_at")),
        sqlite_autoincrement=True,
    )
    create_table(
        "answers",
        Column("person", Integer, ForeignKey("people.number", ondelete="CASCADE"), primary_key=True),
        Column("phase", Integer, primary_key=True),
        Column("post", Integer, ForeignKey("posts.number"), primary_key=True),
        *_required(treatment=Text, shown=JSON, seconds=Double),
        *(Column(name, JSON) for name in ("values", "flags")),
        Column("passed", Boolean),
    )
    create_table("roster", Column("prolific_id", Text, primary_key=True), *_required(group=Text))
