"""Where a study's files live, and the two that its author may edit."""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from study.design.model import Design, parse_design
from workspace.errors import GlossatorError
from workspace.folder import Workspace

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


class NoSuchStudyError(GlossatorError):
    """The study has not been made, opened or simulated."""


class StudyPost(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that a study keeps of a row of the posts file, so that old labels cannot reach an annotator."""

    id: str
    text: str
    parent: str = ""
    thread: str = ""


@dataclass(frozen=True)
class Draft:
    """A checked design with its text. `posts` are those to be labelled; `known` has the gold ones too, by id."""

    text: str
    design: Design
    posts: list[StudyPost]
    known: dict[str, StudyPost]


@dataclass(frozen=True)
class StudyFolder:
    workspace: Workspace
    name: str

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise NoSuchStudyError(f"{self.name!r:.70} cannot name a study: use up to 64 of a-z, 0-9, - and _.")

    @property
    def root(self) -> Path:
        return self.workspace.root / "studies" / self.name

    @property
    def design_file(self) -> Path:
        return self.root / "design.toml"

    @property
    def posts_file(self) -> Path:
        return self.root / "posts.jsonl"

    def require(self) -> None:
        if not self.root.is_dir():
            others = ", ".join(folder.name for folder in study_folders(self.workspace))
            fix = f"choose from {others}" if others else "make one with `glossator study new`"
            raise NoSuchStudyError(f"The workspace has no study {self.name!r}: {fix}.")

    def design_text(self) -> str:
        self.require()
        try:
            return self.design_file.read_text(encoding="utf-8-sig")
        except UnicodeError as error:
            raise GlossatorError(f"{self.design_file} is not UTF-8 text: save it as UTF-8.") from error

    def draft(self) -> Draft:
        text = self.design_text()
        try:
            posts = msgspec.json.Decoder(StudyPost).decode_lines(self.posts_file.read_bytes())
        except (msgspec.DecodeError, UnicodeError) as error:
            raise GlossatorError(f"Cannot use {self.posts_file}: {error}.") from error
        return make_draft(text, posts, str(self.design_file))


def make_draft(text: str, posts: list[StudyPost], name: str) -> Draft:
    design = parse_design(text, name)
    known: dict[str, StudyPost] = {}
    for post in posts:
        if known.setdefault(post.id, post) is not post:
            raise GlossatorError(f"Two posts have the id {post.id!r:.60}: remove one, or name another --id-column.")
    checks = {check.post for check in (*design.gold, *design.attention) if check.post}
    if absent := checks - known.keys():
        raise GlossatorError(f"Cannot use {name}: no post has the id {min(absent)!r}, which a check names.")
    if not (labelled := [post for post in posts if post.id not in checks]):
        raise GlossatorError("There are no posts to label.")
    return Draft(text, design, labelled, known)


def study_folders(workspace: Workspace) -> list[StudyFolder]:
    found = sorted((workspace.root / "studies").glob("*/design.toml"))
    return [StudyFolder(workspace, path.parent.name) for path in found if _NAME.fullmatch(path.parent.name)]
