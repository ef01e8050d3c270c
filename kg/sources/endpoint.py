"""A client of a SPARQL endpoint such as DBpedia's Virtuoso, which may send part of an answer as if it were all."""

import functools
import urllib.error

import msgspec
from SPARQLWrapper import JSON, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kg.network import Refusal, Setback, failure, with_retries
from workspace.errors import GlossatorError

PAGE = 10_000  # the most rows that DBpedia sends
SECONDS = 130  # a little more than DBpedia gives a query


class Value(msgspec.Struct, frozen=True):
    value: str
    lang: str = msgspec.field(name="xml:lang", default="")


class _Results(msgspec.Struct):
    bindings: list[dict[str, Value]]


class _Reply(msgspec.Struct):
    results: _Results


Row = tuple[Value, ...]


class Endpoint:
    def __init__(self, url: str, user_agent: str) -> None:
        self._url, self._user_agent = url, user_agent

    def select(self, variables: str, pattern: str) -> list[Row]:
        """Every row of the answer. Each of the `variables` ("?a ?b") must be bound in every row."""
        # Virtuoso refuses to sort past its cap in the query that has the offset, but not in a subquery.
        ordered = f"SELECT {variables} {{ {{ SELECT DISTINCT {variables} {{ {pattern} }} ORDER BY {variables} }} }}"
        names = variables.replace("?", "").split()
        rows: list[Row] = []
        while True:
            query = f"{ordered} LIMIT {PAGE} OFFSET {len(rows)}"
            page, capped = with_retries(self._url, functools.partial(self._ask, query, names))
            if not set(rows).isdisjoint(page):
                raise GlossatorError(
                    f"{self._url} sent some rows twice, so it may have skipped others. Try again later."
                )
            rows += page
            if not page or (len(page) < PAGE and not capped):
                return rows

    def _ask(self, query: str, names: list[str]) -> tuple[list[Row], bool]:
        client = SPARQLWrapper(self._url, returnFormat=JSON, agent=self._user_agent)
        client.setTimeout(SECONDS)
        client.setQuery(query)
        try:
            with client.query().response as response:
                body = response.read()
        except (urllib.error.HTTPError, SPARQLWrapperException) as error:
            # SPARQLWrapper wraps some statuses in errors of its own.
            cause = error if isinstance(error, urllib.error.HTTPError) else error.__context__
            assert isinstance(cause, urllib.error.HTTPError)
            cause.close()
            raise failure(cause.code, cause.headers) from error
        capped = "X-SPARQL-MaxRows" in response.headers
        if response.headers.get("X-SQL-State") == "S1TAT" or (response.status == 206 and not capped):
            raise Setback("the server ran out of time and sent only part of the answer", response.headers)
        if not body.lstrip().startswith(b"{"):
            raise Refusal("it does not answer as a SPARQL endpoint does; check the address")
        try:
            bindings = msgspec.json.decode(body, type=_Reply).results.bindings
            return [tuple(row[name] for name in names) for row in bindings], capped
        except (msgspec.DecodeError, KeyError) as error:
            raise Setback(f"its reply cannot be read ({error})", response.headers) from error
