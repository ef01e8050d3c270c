"""Posts for a terminal: terms highlighted, definitions below."""

from collections.abc import Iterable
from typing import BinaryIO

from enrich.formats.glossary import credit_text, glossary, label_text, pieces, shown_columns
from enrich.formats.options import Options
from ontology.posts import Post
from workspace.terminal import printable

_COLOURS = {
    "define": "\x1b[1;4m{}\x1b[0m",
    "mark": "\x1b[4m{}\x1b[0m",
    "hide": "\x1b[2m{}\x1b[0m",
    "note": "\x1b[2m{}\x1b[0m",
}
_BRACKETS = {"define": "[{}]", "mark": "_{}_", "hide": "{}", "note": "{}"}


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    out.writelines(f"{render(post, options)}\n\n".encode() for post in posts)


def render(post: Post, options: Options) -> str:
    def styled(style: str, text: str) -> str:
        return (_COLOURS if options.colour else _BRACKETS)[style].format(printable(text))

    text = "".join(styled(mention.show, piece) if mention else printable(piece) for piece, mention in pieces(post))
    lines = [f"{styled('note', f'{post.id}:')} {f'not enriched: {printable(post.error)}' if post.error else text}"]
    lines += (f"  {styled('note', f'{column}: {value}')}" for column, value in shown_columns(post, options).items())
    for term, show, senses in glossary(post):
        for place, sense in enumerate(senses if show != "mark" else ()):
            head = "  or" if place else f"{term} (hidden)" if show == "hide" else term
            labels = f" ({label_text(sense)})" if sense.labels else ""
            lines.append(
                f"  {printable(f'{head}{labels}: {sense.definition}')} {styled('note', f'[{credit_text(sense)}]')}"
            )
    return "\n".join(lines)
