"""The screen and keys of `glossator curate review`."""

import contextlib
import textwrap
from collections.abc import Iterator

import typer
from rich.console import Console
from rich.text import Text

from curation import changes
from curation.finding import find_meaning
from curation.review import Review
from curation.suggestions import Item
from curation.survey import Context
from curation.wording import counted, describe_change, describe_sense, excerpt, labels_of
from ontology.decisions import Change
from ontology.records import Sense
from workspace.errors import GlossatorError
from workspace.terminal import printable

_KEYS = (
    "Enter suggestion  a approve  p prune  k keep  s skip  u undo  m more  q quit",
    "x prune sense  f prune form  w always sense  d define  l label  o override",
)
_CONTEXTS = 5


def run_review(review: Review) -> None:
    console = Console(highlight=False)
    with console.screen(hide_cursor=False), contextlib.suppress(KeyboardInterrupt, EOFError):
        _Screen(console, review).run()
    print(f"{_progress(review)}. Run the same command to go on.")


def _progress(review: Review) -> str:
    total = review.survey.mentions
    share = f" ({100 * review.settled // total}%)" if total else ""
    return (
        f"{review.settled:,} of {counted(total, 'mention')} settled{share}, {counted(len(review.items), 'term')} left"
    )


class _Screen:
    def __init__(self, console: Console, review: Review) -> None:
        self.console, self.review = console, review
        self.page = 0
        self.message = ""

    def run(self) -> None:
        while True:
            self._draw()
            key = typer.getchar()
            if key in ("q", ""):
                return
            try:
                self._press(key)
            except GlossatorError as error:
                self.message = str(error)

    def _press(self, key: str) -> None:
        self.message = ""
        if key == "m":
            self.page += 1
        elif key == "u":
            self.message, self.page = self.review.undo(), 0
        elif self.review.items and (change := self._change(key, self.review.items[0])):
            self.message, self.page = self.review.decide([change]), 0

    def _change(self, key: str, item: Item) -> Change | None:
        draft = item.draft
        match key:
            case "\r" | "\n":
                return item.suggestion or self._change("d", item)
            case "a":
                return changes.about("approve", draft)
            case "p":
                return changes.about("prune", draft)
            case "k":
                return changes.about("keep", draft)
            case "s":
                return changes.about("defer", draft)
            case "x" if senses := self._sense(item, "Prune"):
                return changes.about("prune", draft, senses)
            case "w" if senses := self._sense(item, "Always show"):
                return changes.about("keep", draft, senses, always=True)
            case "f" if (place := self._number("Prune which form?", len(item.forms))) is not None:
                return changes.about_form("prune", draft, item.forms[place][0])
            case "d" if (senses := self._sense(item, "Define")) and (text := self._ask("Definition:")):
                return changes.define(draft, senses, text)
            case "l" if (senses := self._sense(item, "Label")) and (text := self._ask("Labels, or none:")):
                names = [name for name in text.split(",") if name.strip() != "none"]
                return changes.label(draft, senses, names, None)
            case "o" if (place := self._number("Which post?", len(self._contexts(item)))) is not None:
                if name := self._ask("Its sense there, or 0 to hide it:"):
                    senses = [] if name == "0" else find_meaning(draft, name)
                    return changes.override(*self._contexts(item)[place], draft, senses)
        return None

    def _sense(self, item: Item, verb: str) -> list[Sense]:
        meanings = item.draft.meanings()
        place = self._number(f"{verb} which sense?", len(meanings))
        return [] if place is None else meanings[place]

    def _number(self, question: str, count: int) -> int | None:
        """A choice among so many, from 0. Below ten it takes one key."""
        if count == 1:
            return 0
        if count > 9:
            answer = self._ask(question)
        else:
            self._draw(f"{question} ")
            answer = typer.getchar()
        return int(answer) - 1 if answer in map(str, range(1, count + 1)) else None

    def _ask(self, question: str) -> str:
        self._draw(f"{question} ")
        return input().strip()

    def _draw(self, prompt: str = "") -> None:
        review, console = self.review, self.console
        top = [_line(_progress(review), "reverse")]
        bottom = [_line(keys, "dim") for keys in _KEYS]
        if review.items:
            item = review.items[0]
            action = describe_change(item.suggestion) if item.suggestion else "define it"
            why = _line(f"Because: {item.fault.why}").wrap(console, console.width, no_wrap=False)
            top += self._term(item)
            bottom = [_line(""), _line(f"Suggested: {action}", "bold green"), *why, *bottom]
            top += self._senses(item, console.height - len(top) - len(bottom) - 1)
        else:
            top.append(_line("Nothing is left to review."))
        with console:  # one write, so that the screen does not flicker
            console.clear()
            for line in (*top, *bottom):
                console.print(line, no_wrap=True, overflow="ellipsis")
            console.print(_line(prompt or self.message, "yellow"), end="", no_wrap=True, overflow="ellipsis")

    def _contexts(self, item: Item) -> list[Context]:
        contexts = item.contexts
        first = self.page % -(-len(contexts) // _CONTEXTS) * _CONTEXTS
        return contexts[first : first + _CONTEXTS]

    def _term(self, item: Item) -> Iterator[Text]:
        facts = f"  {counted(item.mentions, 'mention')}, doubt {item.weight / item.mentions:.2f}"
        yield _line(item.draft.entry.term, "bold") + _line(facts + ", skipped before" * item.deferred)
        yield _line("Forms: " + "  ".join(f"{n} {form} ({count:,})" for n, (form, count) in enumerate(item.forms, 1)))
        yield _line("Posts:")
        for number, (text, start, end) in enumerate(self._contexts(item), 1):
            line = _line(
                f"{number:>2} {excerpt(text, start, end, max(10, (self.console.width - 8 - end + start) // 2))}"
            )
            line.highlight_words([printable(f"[{' '.join(text[start:end].split())}]")], "bold magenta")
            yield line

    def _senses(self, item: Item, room: int) -> list[Text]:
        """The senses that lead in these posts come first. Those that do not fit come round with `m`."""
        rows = []
        for number, group in enumerate(item.draft.meanings(), 1):
            count = sum(use.count for use in item.uses if any(use.sense == sense.id for sense in group))
            state = "pruned" if group[0].id in item.draft.pruned else f"{count:,}" if count else "-"
            margin, width = f"{number:>2} {state:>7}  ", max(20, self.console.width - 12)
            parts = textwrap.wrap(describe_sense(group[0]), width, max_lines=3 if count else 1, placeholder="…")
            lines = [_line(f"{'' if n else margin:12}{part}", "" if count else "dim") for n, part in enumerate(parts)]
            lines[0].highlight_words(labels_of(group[0]), "red")
            rows.append((-count, number, lines))
        lines = [line for *_, sense in sorted(rows, key=lambda row: row[:2]) for line in sense]
        room = max(room - 1, 2)
        pages = -(-len(lines) // room)
        title = f"Senses, with the mentions that each leads{' (m for more)' * (pages > 1)}:"
        return [_line(title), *lines[self.page % pages * room :][:room]]


def _line(text: str, style: str = "") -> Text:
    return Text(printable(" ".join(text.splitlines())), style)
