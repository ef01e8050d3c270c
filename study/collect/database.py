"""A study's database: a SQLite file, or a schema of its own in PostgreSQL. All that differs between them is here."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from sqlalchemy import URL, Connection, create_engine, event, exc, make_url
from sqlalchemy.schema import CreateSchema

from study.collect.tables import answers, people, roster
from workspace.errors import GlossatorError

Result = TypeVar("Result")
_Job = tuple[Callable[[Connection], Any], Future[Any]]

_MIGRATING = threading.Lock()  # Alembic keeps its state in globals
_WAIT_SECONDS = 30
_SILENT_SECONDS = 10  # or a server that vanished in the middle of a step would hold its locks for hours
# An answer is acknowledged only once it is on the disk.
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


class UnavailableError(GlossatorError):
    """The database cannot be reached or used just now."""


class Database:
    def __init__(self, url: URL, schema: str = "") -> None:
        self._is_file, self._schema = not schema, schema
        self._name = url.database if self._is_file else url.set(query={}).render_as_string(hide_password=True)
        # SQLite's own wait for a writer is a sleep, which under load is far slower than a queue.
        self._turn = threading.RLock() if self._is_file else nullcontext()
        self._waiting: deque[_Job] = deque()
        self.engine = create_engine(
            url,
            hide_parameters=True,
            pool_size=32 if self._is_file else 8,
            max_overflow=8 if self._is_file else 0,
            pool_recycle=-1 if self._is_file else 300,  # a network may drop an idle connection
            isolation_level="AUTOCOMMIT",  # `still` and `write` begin their own transactions
            connect_args={"timeout": _WAIT_SECONDS} if self._is_file else {"connect_timeout": 10},
            json_serializer=lambda value: msgspec.json.encode(value).decode(),
            json_deserializer=msgspec.json.decode,
        )
        event.listen(self.engine, "connect", self._prepare)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls(URL.create("sqlite", database=str(path)))

    @classmethod
    def from_url(cls, url: str, schema: str) -> Self:
        try:
            parsed = make_url(url)
            # An @ left in the host is the rest of a password, which the driver's errors would repeat.
            if parsed.get_backend_name() not in ("postgres", "postgresql") or "@" in (parsed.host or ""):
                raise ValueError
        except (exc.ArgumentError, ValueError):
            raise GlossatorError(
                "Give the database as postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in the password."
            ) from None
        try:
            return cls(parsed.set(drivername="postgresql+psycopg"), schema)
        except ImportError as error:
            raise GlossatorError("PostgreSQL needs its driver: run `pip install '.[postgres]'`.") from error

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DatabaseError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
            raise UnavailableError(f"Cannot use the study's database, {self._name}: {cause}.") from error

    @contextmanager
    def still(self) -> Iterator[Connection]:
        """For several queries that must see the same moment."""
        with self.read() as connection:
            connection.exec_driver_sql("BEGIN" if self._is_file else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. In PostgreSQL others run beside it, so select what it depends on `with_for_update`."""
        with self._turn, self.read() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_file else "BEGIN")
            yield connection
            connection.commit()

    def transact(self, work: Callable[[Connection], Result]) -> Result:
        """As `write`, for short work that comes in crowds.

        SQLite has one writer and each commit waits for the disk, so whoever's turn it is commits the work of all who
        are waiting. A step that is refused undoes only itself.
        """
        if not self._is_file:
            with self.write() as connection:
                connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{_SILENT_SECONDS}s'")
                return work(connection)
        outcome: Future[Result] = Future()
        self._waiting.append((work, outcome))
        with self._turn:
            if not outcome.done():
                self._commit_together([self._waiting.popleft() for _ in range(len(self._waiting))])
        return outcome.result()

    def _commit_together(self, batch: list[_Job]) -> None:
        results = []
        try:
            with self.write() as connection:
                for work, outcome in batch:
                    connection.exec_driver_sql("SAVEPOINT job")
                    try:
                        results.append((outcome, work(connection)))
                    except GlossatorError as error:
                        connection.exec_driver_sql("ROLLBACK TO job")
                        outcome.set_exception(error)
        except Exception as error:
            for _, outcome in batch:
                if not outcome.done():
                    outcome.set_exception(error)
        else:
            for outcome, result in results:
                outcome.set_result(result)

    def migrate(self) -> None:
        """Bring it to this release's format, whole or not at all."""
        from alembic import command
        from alembic.config import Config
        from alembic.runtime.migration import MigrationContext
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", "study.collect:migrations")
        with _MIGRATING:
            known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
            with self.read() as connection:
                found = MigrationContext.configure(connection).get_current_revision()
            if found and found not in known:
                raise GlossatorError(
                    f"The study's database has format {found} and this release reads {known[0]}: upgrade Glossator."
                )
            if found != known[0]:
                with self.write() as connection:
                    if not self._is_file:
                        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('glossator'))")
                        connection.execute(CreateSchema(self._schema, if_not_exists=True))
                    config.attributes["connection"] = connection
                    command.upgrade(config, "head")

    def scrub(self) -> None:
        """Rewrite the files, in which deleted rows would otherwise linger."""
        with self._turn, self.read() as connection:
            run = connection.exec_driver_sql
            if self._is_file:
                run("VACUUM")
                if run("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise GlossatorError(
                        "The data is erased, but a long read kept a copy in the database's journal. "
                        "That goes with the next erasure, or when the database is next closed."
                    )
            else:
                for table in (answers, people, roster):
                    run(f"VACUUM (FULL, ANALYZE) {table.name}")

    def close(self) -> None:
        self.engine.dispose()

    def _prepare(self, connection: Any, record: object) -> None:
        if self._is_file:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        else:
            connection.execute("SELECT set_config('search_path', %s, false)", [self._schema])
            connection.commit()
