"""A line of wikitext as plain words. Where words cannot be recovered, a visible gap takes their place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from kg.sources.wiktionary.templates import GAP, Call, expand, form_of

_LEFT_OVER = re.compile(r"\{\{|\}\}|\[\[|\]\]|</?[a-zA-Z][^<>]*>")
_QUOTES = re.compile(r"'{5}|'''|''")
_NOT_SHOWN = re.compile(r"\s*(?:category|cat|file|image)\s*:", re.IGNORECASE)
_NAMESPACE = re.compile(r"^:?(?:(?:[a-z]{1,3}|W|[Ww]iki\w+|Appendix|Thesaurus|Category):(?=\S))*")
_SCRIPTS = {"sup": str.maketrans("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ"), "sub": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")}
_HIDDEN_TAGS = {"ref", "references", "gallery", "s", "del", "strike", "templatestyles", "section"}


def parse(wikitext: str) -> Wikicode:
    return mwparserfromhell.parse(wikitext, skip_style_tags=True)


@dataclass
class Renderer:
    """Renders text on the page `title`, noting the form-of templates that it meets and what it cannot read."""

    title: str
    links: list[Call] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def text(self, parts: Iterable[nodes.Node]) -> str:
        return self.clean("".join(map(self._node, parts)))

    def clean(self, rendered: str) -> str:
        """Empty if no words are left, or if the markup is broken."""
        text = " ".join(rendered.split())
        if _LEFT_OVER.search(text):
            self.unread.append("unbalanced brackets")
            return ""
        text = re.sub(r" ?\( ?\)| (?=[,;.)](?:[ ,;.)]|$))|(?<=\() ", "", text)
        text = re.sub(r"(?<![.])\.\.$", ".", text).lstrip(",;: ").rstrip(",; ")
        return text if text.replace(GAP, "").strip(" .,;:()") else ""

    def call(self, template: nodes.Template) -> Call:
        numbered, named = {}, {}
        for parameter in template.params:
            name, value = str(parameter.name).strip(), self._join(parameter.value).strip()
            if name.isdecimal() and len(name) < 4:
                numbered[int(name)] = value
            else:
                named[name] = value
        values = [numbered.get(number, "") for number in range(1, max(numbered, default=0) + 1)]
        return Call(template_name(template), values, named, self.title)

    def _join(self, code: Wikicode) -> str:
        return "".join(map(self._node, code.nodes))

    def _node(self, node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return _QUOTES.sub("", node.value).replace("&apos;", "'")  # an entity that the parser does not know
            case nodes.Wikilink():
                return self._link(node)
            case nodes.Template():
                return self._template(node)
            case nodes.Tag():
                return self._tag(node)
            case nodes.HTMLEntity():
                return str(node.normalize())
            case nodes.ExternalLink():
                return self._join(node.title) if node.title else "" if node.brackets else str(node.url)
            case nodes.Comment():
                return ""
        return self._gap("wiki syntax")

    def _link(self, link: nodes.Wikilink) -> str:
        if _NOT_SHOWN.match(str(link.title)):
            return ""
        if link.text:
            return self._join(link.text)
        page, _, section = self._join(link.title).partition("#")
        return _NAMESPACE.sub("", page) or section

    def _template(self, template: nodes.Template) -> str:
        known = len(self.unread)
        call = self.call(template)
        text = expand(call)
        if not text:
            del self.unread[known:]  # its arguments are not shown
        if text is None:
            return self._gap("{{" + call.name[:40] + "}}")
        if link := form_of(call):
            self.links.append(link)
        return text

    def _tag(self, tag: nodes.Tag) -> str:
        name = str(tag.tag).lower()
        if name in _HIDDEN_TAGS:
            return ""
        if tag.self_closing:
            return str(tag.wiki_markup or ("" if name == "nowiki" else " "))
        text = self._join(tag.contents)
        if name in ("math", "chem", "score", "hiero", "table") and not re.fullmatch(r"[\w +=/()-]*", text):
            return self._gap(f"<{name}>")
        return text.translate(_SCRIPTS.get(name, {}))  # ten to the ninth must not read 109

    def _gap(self, what: str) -> str:
        self.unread.append(what)
        return GAP


def template_name(template: nodes.Template) -> str:
    return " ".join(str(template.name).replace("_", " ").split())
