"""Opening a study, which freezes it, and finding it again."""

import functools
import hmac
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
from sqlalchemy import Connection, insert, select, update

from enrich.enricher import Enricher
from study.collect.database import Database, UnavailableError
from study.collect.tables import places, posts, settings
from study.collect.treatments import Frozen, freeze
from study.design.folder import Draft, NoSuchStudyError, StudyFolder
from study.design.model import parse_design
from study.design.places import Place, plan
from workspace.errors import GlossatorError
from workspace.files import atomic_write

_FROZEN = msgspec.json.Decoder(Frozen)


class Location(msgspec.Struct, frozen=True):
    """With no URL, the SQLite file. It is kept apart from the design, which people publish."""

    format: Literal[1] = 1
    url: str = ""
    schema: str = ""


class Study:
    """An open study, or the simulated copy of one. Safe to share between threads."""

    def __init__(self, folder: StudyFolder, database: Database, *, simulated: bool) -> None:
        self.folder, self.name, self.database = folder, folder.name, database
        database.migrate()
        with database.read() as connection:
            stored = connection.execute(select(settings)).first()
            checks = connection.execute(select(posts).where(posts.c.kind != "post").order_by(posts.c.number)).all()
        if not stored:
            raise _not_open(folder)
        if (stored.simulated is not None) != simulated:
            held = "real" if simulated else "simulated"
            raise GlossatorError(f"A database of {folder.name!r} holds {held} answers where they do not belong.")
        self.design_text: str = stored.design
        self.design = parse_design(stored.design, "the study's frozen design")
        self.snapshot: str = stored.snapshot
        self.simulated: dict[str, Any] | None = stored.simulated
        self.gold, self.attention = ([c.number for c in checks if c.kind == kind] for kind in ("gold", "attention"))
        self._secret: bytes = stored.secret.encode()
        self.frozen = functools.lru_cache(4096)(self._frozen)

    @classmethod
    def load(cls, folder: StudyFolder, *, simulated: bool = False) -> Self:
        folder.require()
        if simulated:
            if not simulated_file(folder).exists():
                raise NoSuchStudyError(f"There is no dry run yet: run `glossator study simulate {folder.name}`.")
            return cls(folder, Database.from_file(simulated_file(folder)), simulated=True)
        if not (location := _location(folder)):
            raise _not_open(folder)
        if not location.url and not _real_file(folder).exists():
            raise UnavailableError(f"{_real_file(folder)} is missing: put it back from a backup.")
        return cls(folder, _connect(folder, location), simulated=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.database.close()

    def join_key(self, group: str = "") -> str:
        """The secret part of the link by which people come in, to one group or to any."""
        return hmac.new(self._secret, group.encode(), "sha256").hexdigest()[:24]

    def group_of_key(self, key: str) -> str | None:
        groups = ("", *self.design.group_ids)
        return next((g for g in groups if hmac.compare_digest(self.join_key(g).encode(), key.encode())), None)

    def set_closed(self, closed: bool) -> None:
        with self.database.write() as connection:
            connection.execute(update(settings).values(closed=closed))

    def _frozen(self, number: int) -> Frozen:
        with self.database.read() as connection:
            return _FROZEN.decode(connection.scalars(select(posts.c.frozen).where(posts.c.number == number)).one())


def open_study(folder: StudyFolder, url: str = "") -> Study:
    """Freeze the design, the snapshot and every post's enrichment. A study that was closed opens again as it was."""
    folder.require()
    with folder.workspace.lock("studies"):
        known = _location(folder)
        if known and url and url != known.url:
            raise GlossatorError(f"The study already has a database; {location_file(folder)} says which.")
        location = known or Location(url=url, schema=f"glossator_{secrets.token_hex(6)}" if url else "")
        if not known:
            draft, database = folder.draft(), _connect(folder, location)
            try:
                database.migrate()
                with database.read() as connection:
                    filled = connection.scalar(select(settings.c.id))
                if not filled:
                    fill(database, folder, draft)
            finally:
                database.close()
            with atomic_write(location_file(folder)) as file:
                Path(file.name).chmod(0o600)
                file.write(msgspec.json.encode(location))
    study = Study.load(folder)
    study.set_closed(False)
    return study


def fill(
    database: Database, folder: StudyFolder, draft: Draft, simulated: dict[str, Any] | None = None
) -> tuple[list[Frozen], list[Place]]:
    from kg.snapshot import pin
    from ontology.version import __version__

    enricher = Enricher(folder.workspace, lang=draft.design.langs)
    pin(folder.workspace, enricher.snapshot)
    frozen, planned = freeze(draft, enricher), plan(draft.design, len(draft.posts))
    rows = [{"number": n, "kind": f.kind, "frozen": msgspec.json.encode(f).decode()} for n, f in enumerate(frozen)]
    origin = {"design": draft.text, "snapshot": enricher.snapshot.id, "version": __version__, "simulated": simulated}
    with database.write() as connection:
        connection.execute(
            insert(settings).values(id=1, secret=secrets.token_hex(32), closed=False, erased=0, **origin)
        )
        connection.execute(insert(posts), rows)
        add_places(connection, planned, 0, extra=False)
    return frozen, planned


def add_places(connection: Connection, added: Iterable[Place], first: int, *, extra: bool) -> None:
    if rows := [{"number": number, "extra": extra, **place._asdict()} for number, place in enumerate(added, first)]:
        connection.execute(insert(places), rows)


def all_posts(connection: Connection) -> list[Frozen]:
    """By number."""
    return list(map(_FROZEN.decode, connection.scalars(select(posts.c.frozen).order_by(posts.c.number))))


def simulated_file(folder: StudyFolder) -> Path:
    return folder.root / "simulated.sqlite"


def location_file(folder: StudyFolder) -> Path:
    """It exists once the study has been opened."""
    return folder.root / "database.json"


def _real_file(folder: StudyFolder) -> Path:
    return folder.root / "study.sqlite"


def _location(folder: StudyFolder) -> Location | None:
    try:
        return msgspec.json.decode(location_file(folder).read_bytes(), type=Location)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise GlossatorError(f"{location_file(folder)} is damaged, or from a later release: {error}.") from error


def _connect(folder: StudyFolder, location: Location) -> Database:
    return Database.from_url(location.url, location.schema) if location.url else Database.from_file(_real_file(folder))


def _not_open(folder: StudyFolder) -> GlossatorError:
    return NoSuchStudyError(
        f"The study is not open: run `glossator study open {folder.name}`, or ask for its dry run with --simulated."
    )
