"""brat: a text and an annotation file for each post, with definitions as notes. It counts code points."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from enrich.formats.bundle import Opener, archive
from enrich.formats.glossary import columns_text, note_text
from enrich.formats.options import Options
from enrich.formats.questions import CHOICES, questions, span_options
from enrich.formats.tasks import GLOSSED
from ontology.posts import Post

# A record is one line with tabs in it, so a span that holds either is given in parts.
_PART = re.compile(r"[^\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_ANSWERS = "Answers"


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    with archive(out) as opener:
        write_files(posts, opener, options)


def write_files(posts: Iterable[Post], opener: Opener, options: Options) -> None:
    for name, text in _files(posts, options):
        with opener(name) as file:
            file.write(text.encode())


def _files(posts: Iterable[Post], options: Options) -> Iterator[tuple[str, str]]:
    yield "annotation.conf", _configuration(options)
    yield "visual.conf", f"[labels]\n\n[drawing]\n{GLOSSED}\tbgColor:#bfdbfe\n"
    for place, post in enumerate(posts, 1):
        name = f"{place:06}-{_name(post.id)[:60]}"  # the number keeps the order, and parts ids that look alike
        yield f"{name}.txt", f"{post.text}\n\n{columns_text(post, options)}" if options.columns else post.text
        yield f"{name}.ann", "".join(_records(post))


def _records(post: Post) -> Iterator[str]:
    for number, mention in enumerate(post.mentions, 1):
        parts = list(_PART.finditer(post.text, mention.start, mention.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield f"T{number}\t{GLOSSED} {offsets}\t{' '.join(part[0] for part in parts)}\n"
        if note := note_text(mention):
            yield f"#{number}\tAnnotatorNotes T{number}\t{note}\n"


def _configuration(options: Options) -> str:
    """brat has no questions about a whole text, so they are attributes of a span of the type Answers."""
    entities, attributes = [GLOSSED], list[str]()
    for question in questions(options):
        name = _name(question.id)
        if question.type == "words":
            entities += [_name(f"{name}-{each.id}") for each in span_options(question)] if question.options else [name]
        elif question.type == "multiple":
            attributes += (f"{name}-{_name(id)}\tArg:{_ANSWERS}" for id in question.option_ids)
        elif question.type in CHOICES:
            attributes.append(f"{name}\tArg:{_ANSWERS}, Value:{'|'.join(map(_name, question.option_ids))}")
    entities += [_ANSWERS] if attributes else []
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    return "\n".join(["[entities]", *entities, "[relations]", overlap, "[events]", "[attributes]", *attributes, ""])


def _name(text: str) -> str:
    """brat's names are ASCII. Any other character is spelt as its number, so that different names stay different."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"_{ord(found[0]):x}", text)
