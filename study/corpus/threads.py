"""How far each comment instigates hate, after Park, Shim and Lee: the share of its replies that are hateful."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from study.agreement.cells import BLANKS
from study.agreement.resampling import figure
from study.agreement.settings import FILE_NAME
from study.agreement.spelling import label_key, listed, natural
from study.corpus.rows import Cells, Record
from study.report.sheets import Json
from workspace.errors import GlossatorError
from workspace.tables import Table, as_text, open_table

_YES, _NO = {"1", "yes", "y", "true"}, {"0", "no", "n", "false"}
_ID = ("reply id", "id")
_PARENT = ("parent id", "parent", "in reply to", "reply to", "comment id")


@dataclass(frozen=True)
class Replies:
    """Where the replies are. With no parent column, a reply's id is its parent's, a dot and its own, as on YouTube."""

    paths: Sequence[str]
    label_column: str
    hateful: Sequence[str] = ()
    parent_column: str | None = None
    encoding: str | None = None


@dataclass
class Thread:
    """`replies` counts those that have a label."""

    comment: Record
    replies: int = 0
    hateful: int = 0

    @property
    def row(self) -> Cells:
        score = self.hateful / self.replies if self.replies else None
        added = {"replies": self.replies, "hateful_replies": self.hateful, "instigation": score}
        return self.comment.cells | {f"glossator_{name}": value for name, value in added.items()}


def read_threads(comments: Iterable[Record], replies: Replies) -> tuple[list[Thread], list[str]]:
    """The threads, and notes on what was left out. A reply to a reply counts for the comment at the top."""
    threads: dict[str, Thread] = {}
    left_out: Counter[str] = Counter()
    for comment in comments:
        first = threads.setdefault(comment.post.id, Thread(comment)).comment
        if first.post.text != comment.post.text:
            raise comment.error(f"another comment has the id {comment.post.id!r:.40}. Check --id-column")
        left_out["repeated comments"] += first is not comment
    read: dict[str, tuple[str, str]] = {}
    for id, parent, label in _read_replies(replies):
        left_out["repeated replies"] += id in read
        if read.setdefault(id, (parent, label)) != (parent, label):
            raise GlossatorError(f"The reply {id!r:.60} is there twice, with another parent or label: keep one.")
    for id, (parent, label) in read.items():
        if parent not in threads and parent not in read:  # pandas saves a column of numbers with blanks as 2.0
            read[id] = parent.removesuffix(".0"), label
    hateful = _hateful(replies, {label for _, label in read.values()} - BLANKS)
    tops = {id: id for id in threads}
    for parent, label in read.values():
        path: dict[str, None] = {}
        while parent not in tops and parent in read and parent not in path:
            path[parent] = None
            parent = read[parent][0]
        tops |= dict.fromkeys(path, top := tops.get(parent, ""))
        if not top:
            left_out["replies to no known comment"] += 1
        elif label in BLANKS:
            left_out["replies with no label"] += 1
        else:
            threads[top].replies += 1
            threads[top].hateful += label in hateful
    if not any(thread.replies for thread in threads.values()):
        raise GlossatorError("No labelled reply belongs to any of the comments: check --id-column and --parent-column.")
    left_out["comments with no labelled reply, which have no score"] = sum(not t.replies for t in threads.values())
    return list(threads.values()), [f"Left out {what}: {count:,}." for what, count in left_out.items() if count]


def describe_threads(threads: Iterable[Thread], by: Sequence[str] = ()) -> Json:
    """Park et al.'s table: instigating comments, which drew a hateful reply, beside the others in each group."""
    groups: dict[tuple[str, ...], list[Thread]] = defaultdict(list)
    for thread in threads:
        if thread.replies:
            comment = thread.comment
            groups[tuple(Path(comment.file).name if c == FILE_NAME else comment.label(c) for c in by)].append(thread)
    return {
        "by": list(by),
        "groups": [
            {
                "group": list(key),
                "instigating": _describe([thread for thread in groups[key] if thread.hateful]),
                "other": _describe([thread for thread in groups[key] if not thread.hateful]),
            }
            for key in sorted(groups, key=lambda key: list(map(natural, key)))
        ],
    }


def _describe(threads: list[Thread]) -> Json:
    def spread(values: list[int]) -> Json:
        mean = figure(statistics.fmean(values)) if values else None
        return {"mean": mean, "sd": figure(statistics.stdev(values)) if len(values) > 1 else None}

    words = [thread.comment.post.text.split() for thread in threads]
    replies, hateful = [thread.replies for thread in threads], [thread.hateful for thread in threads]
    return {
        "comments": len(threads),
        "words": spread([len(own) for own in words]),
        "vocabulary": spread([len(set(map(str.casefold, own))) for own in words]),
        "replies": spread(replies),
        "hateful_replies": spread(hateful),
        "hateful_share": figure(sum(hateful) / sum(replies)) if threads else None,
    }


def _hateful(replies: Replies, found: set[str]) -> set[str]:
    named = set(map(label_key, replies.hateful))
    if (named - found) if named else (found - _YES - _NO):
        labels = listed(sorted(found, key=natural))
        raise GlossatorError(f"The replies' labels are {labels}: name the hateful ones among them with --hateful.")
    return named or _YES


def _read_replies(replies: Replies) -> Iterator[tuple[str, str, str]]:
    expected = [*_ID, *_PARENT, replies.label_column, *filter(None, [replies.parent_column])]
    for path in replies.paths:
        with open_table(path, expect=expected, encoding=replies.encoding) as table:
            columns = *_links(table, replies.parent_column), table.require(replies.label_column, "--label-column")
            for row in table:
                id, parent, label = (as_text(row.cells.get(column or "")).strip() for column in columns)
                if not columns[1] and "." not in id:
                    raise table.error(
                        row, f"the id {id!r:.40} names no parent. {table.choices('--parent-column')[:-1]}"
                    )
                yield (
                    id or f"{path}, row {row.number}",
                    parent if columns[1] else id.rpartition(".")[0],
                    label_key(label),
                )


def _links(table: Table, parent_column: str | None) -> tuple[str | None, str | None]:
    """The columns of a reply's own id and of its parent's."""
    parent = table.require(parent_column, "--parent-column") if parent_column else table.find(*_PARENT)
    id = table.find(*_ID, "comment id")
    if not (id or parent):
        raise GlossatorError(
            f"Cannot tell what the rows of {table.file.name} reply to. {table.choices('--parent-column')}"
        )
    return id if id != parent else None, parent
