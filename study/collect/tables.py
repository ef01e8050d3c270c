"""The tables of a study's database. Any change here needs a migration. Times are seconds since 1970."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, MetaData, Table, Text

metadata = MetaData()

# One row, which is also the lock on handing out places.
settings = Table(
    "settings",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("design", Text, nullable=False),
    Column("snapshot", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("simulated", JSON(none_as_null=True)),
    Column("closed", Boolean, nullable=False),
    Column("erased", Integer, nullable=False),
)

posts = Table(
    "posts",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, nullable=False),
    Column("frozen", Text, nullable=False),
)

# An `extra` place gives disputed posts more answers.
places = Table(
    "places",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("group", Text, nullable=False),
    Column("arm", Text, nullable=False),
    Column("posts", JSON, nullable=False),
    Column("extra", Boolean, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("pseudonym", Text, nullable=False, unique=True),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("prolific_id", Text, unique=True),
    Column("prolific_session", Text),
    Column("state", Text, nullable=False),
    Column("group", Text),
    Column("arm", Text),
    Column("place", ForeignKey("places.number"), unique=True),
    Column("extra", Boolean, nullable=False, default=False),
    Column("scores", JSON, nullable=False, default={}),
    Column("finished", Integer, nullable=False, default=0),
    Column("queue", JSON, nullable=False, default=[]),
    Column("position", Integer, nullable=False, default=0),
    Column("consented_at", Double),
    Column("active_at", Double),
    Column("lapses_at", Double),
    sqlite_autoincrement=True,  # an erased person's number is never given to another
)

# `values` is null for a skipped post, and `passed` for one that is not a check.
answers = Table(
    "answers",
    metadata,
    Column("person", ForeignKey("people.number", ondelete="CASCADE"), primary_key=True),
    Column("phase", Integer, primary_key=True),
    Column("post", ForeignKey("posts.number"), primary_key=True),
    Column("values", JSON(none_as_null=True)),
    Column("passed", Boolean),
    Column("treatment", Text, nullable=False),
    Column("shown", JSON, nullable=False),
    Column("flags", JSON(none_as_null=True)),
    Column("seconds", Double, nullable=False),
)

roster = Table(
    "roster",
    metadata,
    Column("prolific_id", Text, primary_key=True),
    Column("group", Text, nullable=False),
)
