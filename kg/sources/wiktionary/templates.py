"""What Wiktionary's templates show, as plain words. A new template is one entry in `_GROUPS`."""

import re
from collections.abc import Callable
from typing import NamedTuple

GAP = "[…]"
LABEL_TEMPLATES = {"lb", "lbl", "label", "tlb", "term-label", "context", "cx", "term-context", "tcx"}
QUALIFIER_TEMPLATES = {"q", "qual", "qualifier", "qf", "i", "q-lite", "qualifier-lite", "sense", "s"}

_MODIFIER = re.compile(r"<(\w+):((?:[^<>]|<[^<>]*>)*)>")


class Call(NamedTuple):
    """A template with its arguments, which are already plain text."""

    name: str
    values: list[str]
    named: dict[str, str]
    title: str

    def at(self, index: int) -> str:
        return self.values[index] if index < len(self.values) else ""

    def after_language(self) -> "Call":
        """The language code comes first, except in older pages, which name it or have none."""
        has_code = "lang" not in self.named and re.fullmatch(r"[a-z]{2,3}(?:[-,][a-zA-Z]+)*|", self.at(0))
        return self._replace(values=self.values[1:]) if has_code else self


def expand(call: Call) -> str | None:
    """None for a template that we do not know."""
    if call.name in _TEMPLATES:
        return _TEMPLATES[call.name](call)
    if link := form_of(call):
        words = f"{link.name} {_term(link)}"
        return words if "nocap" in call.named else words[0].upper() + words[1:]
    return "" if _SILENT.fullmatch(call.name) else None


def split_term(written: str) -> tuple[str, dict[str, str]]:
    """`w:zorp#Noun<t:a visitor>` is the word *zorp* with the modifier `t`."""
    word = re.sub(r"^:?(?:w|wikipedia|s):|(?<=\w)#[A-Z].*", "", _MODIFIER.sub("", written))
    return word.strip(), dict(_MODIFIER.findall(written))


def labels(call: Call) -> str:
    """Joined as Wiktionary joins them, so that "sometimes" stays with the label that it qualifies."""
    values = call.values if call.name in QUALIFIER_TEMPLATES else call.after_language().values
    text, joined = "", True
    for value in filter(None, values):
        label = re.sub(r"<<|>>|^!", "", value)
        label = _LABEL_NAMES.get(label.lower(), label)
        text += (" " if joined or label in _JOINERS else ", ") + ("" if label == "_" else label)
        joined = label in _JOINERS or label in _ADVERBS
    return " ".join(text.split())


_JOINERS = {"_", "and", "or", "&", "by", "with", "except", "outside", "in"}
_ADVERBS = set(
    """also chiefly especially extremely formerly frequently highly mainly markedly mildly mostly now occasionally often
    originally possibly potentially primarily rarely slightly sometimes somewhat strongly typically usually
    very""".split()
)
_LABEL_NAMES = {
    "profane": "vulgar",
    "altright": "alt-right",
    "old-fashioned": "dated",
    **dict.fromkeys(("white nationalism", "white nationalist", "white power", "white racism"), "white supremacy"),
}


def form_of(call: Call) -> Call | None:
    """A form-of template with its name spelt out and its values starting at the word that it points to."""
    name = _SHORT_NAMES.get(call.name, call.name)
    if own := re.fullmatch(r"[a-z]{2,3}-(?!prothesis)(.+)[ -]of", name):  # one language's own, such as en-past of
        return call._replace(name=own[1].replace("-", " ") + " of", values=call.values[:1]) if call.at(0) else None
    if not name.endswith((" of", "short for", "used in")):
        return None
    call = call.after_language()
    if name == "form of":
        name, call = f"{call.at(0)} of", call._replace(values=call.values[1:])
    elif name == "spelling of":
        name, call = f"{call.at(0)} spelling of", call._replace(values=call.values[1:])
    elif re.fullmatch(r"(?:inflection|participle|(?:noun|verb|adj) form) of", name):  # grammar codes follow the word
        name = "plural of" if call.values[2:] == ["p"] else "inflection of"
        call = call._replace(values=call.values[:2])
    return call._replace(name=name) if call.at(0) or call.at(1) else None


_SHORT_NAMES = {
    short: name
    for name, shorts in {
        "alternative form of": "alt form,altform,alt form of,alt-form,alternate form of",
        "alternative spelling of": "alt sp,altsp,alt spell,alt spelling of,alt-sp",
        "alternative letter-case form of": "alt case,altcase,alt caps,altcaps,alternative case form of",
        "abbreviation of": "abbr of,abbrev of",
        "archaic form of": "arch form",
        "archaic spelling of": "arch sp",
        "censored spelling of": "cens sp",
        "clipping of": "clip of,clipping",
        "contraction of": "contr of",
        "dated form of": "dated form",
        "deliberate misspelling of": "intentional misspelling of",
        "diminutive of": "dim of",
        "euphemistic form of": "euph form,euph of",
        "eye dialect spelling of": "eye dialect of,eye dialect,eye dial of",
        "filter-avoidance spelling of": "fa sp",
        "inflection of": "infl of",
        "initialism of": "init of",
        "misspelling of": "missp,missp of",
        "nonstandard spelling of": "nonst sp,nstd sp",
        "obsolete form of": "obs form",
        "obsolete spelling of": "obs sp",
        "only used in": "only in",
        "pronunciation spelling of": "pron sp,pron sp of,pronunciation spelling",
        "standard spelling of": "stand sp,standard spelling",
        "synonym of": "syn of,synof",
    }.items()
    for short in shorts.split(",")
}


def _term(call: Call) -> str:
    """The word, the text to show instead, and the gloss."""
    word, modifiers = split_term(call.at(0))
    shown = call.at(1) or call.named.get("alt") or modifiers.get("alt") or re.sub(r",(?=[^\s\d])", ", ", word)
    gloss = call.at(2) or call.named.get("t") or call.named.get("gloss") or modifiers.get("t")
    return f"{shown} (“{gloss}”)" if gloss else shown


def _a(noun: str) -> str:
    noun = " ".join(noun.split())
    has_article = re.match(r"(?i)(?:an?|the) ", noun)
    return noun if has_article else f"{'An' if re.match(r'(?i)[aeio]|u(?!ni)', noun) else 'A'} {noun}"


def _name(call: Call) -> str:
    kind = call.after_language().at(0) or call.named.get("gender", "")
    full = call.named.get("dim") or call.named.get("dimof")
    return _a(f"diminutive of the {kind} {call.name} {full}" if full else f"{kind} {call.name}")


def _place(call: Call) -> str:
    kind, *parts = [value for value in call.values[1:] if value] or ["place"]
    if "<<" in kind:
        text = " ".join((kind, *parts))
    else:
        text, after_place = _a(kind.replace("/", " and ")), None
        for part in parts:
            is_place = bool(re.match(r"[\w :]+/", part))
            joiner = " in " if after_place is None and is_place else ", " if after_place and is_place else " "
            text, after_place = text + joiner + (f"<<{part}>>" if is_place else part), is_place
    text = call.named.get("def") or _place_names(text)
    return f"{call.named['t1']} ({text[0].lower()}{text[1:]})" if call.named.get("t1") else text


def _place_names(text: str) -> str:
    return split_term(re.sub(r"<<(?:[^/<>]*/)?(?:[a-z]{2,3}:)?([^<>]*)>>", r"\1", text))[0]


def _literally(call: Call) -> str:
    words = ", ".join(split_term(value)[0] for value in call.after_language().values)
    return "Used other than figuratively or idiomatically" + (f": see {words}." if words else ".")


def _taxon(call: Call) -> str:
    return f"A taxonomic {call.at(0)} within the {call.at(1)} {call.at(2)}" + (call.at(3) and f" – {call.at(3)}")


def _fixed(text: str) -> Callable[[Call], str]:
    return lambda call: text


_GROUPS: dict[str, Callable[[Call], str]] = {
    "l,m,ll,link,mention,l-self,m-self,l-lite,m-lite,m+,cog,noncog": lambda call: _term(
        call._replace(values=call.values[1:])
    ),
    "w,pedlink,glossary,lg,pedia,pedialite": lambda call: call.at(1) or call.at(0) or call.title,
    "n-g,ng,ngd,n-g-lite,non-gloss,non-gloss definition,non gloss,taxlink,taxfmt,IPAchar,IPAfont,nowrap,nobr,smallcaps,"
    "smc,sc,small,unsupported,monospace,upright,ko-l,ja-l,zh-l,zh-m,ja-r,italic": lambda call: call.at(0),
    "vern": lambda call: call.at(1) or call.at(0) + call.named.get("pl", ""),
    "lang,wtorw": lambda call: call.values[-1] if call.values else "",
    "1,cap,U": lambda call: call.at(0)[:1].upper() + call.at(0)[1:],
    "gl,gloss,gl-lite,gloss-lite": lambda call: f"({call.at(0)})",
    "m-g,mention-gloss": lambda call: f"“{call.at(0)}”",
    "angbr": lambda call: f"⟨{call.at(0)}⟩",
    "frac": lambda call: f"{' '.join(call.values[:-1]) or 1}/{call.at(len(call.values) - 1) if call.values else ''}",
    ",".join(LABEL_TEMPLATES | QUALIFIER_TEMPLATES): lambda call: f"({labels(call)})",
    "&lit,&oth": _literally,
    "given name,surname": _name,
    "place": _place,
    "demonym-noun": lambda call: f"A native or inhabitant of {_place_names(call.at(1))}",
    "demonym-adj": lambda call: f"Of or relating to {_place_names(call.at(1))}",
    "taxon": _taxon,
    "Latn-def": lambda call: "The name of a letter" if call.at(1) == "name" else "A letter or numeral of the alphabet",
    "used in phrasal verbs": _fixed("Used in phrasal verbs"),
    "PAGENAME,pagename": lambda call: call.title,
    "...,nb...": _fixed("…"),
    "BC,BCE,B.C.,B.C.E.": _fixed("BCE"),
    "AD,CE,A.D.,C.E.": _fixed("CE"),
    "nbsp": _fixed(" "),
}
_TEMPLATES = {name: show for names, show in _GROUPS.items() for name in names.split(",")} | {
    name: _fixed(text) for name, text in {",": ",", "!": "|", "=": "=", "'": "'", "mdash": "—", "ndash": "–"}.items()
}

# Anchors, dates, references, requests, categories and grammar notes: no part of a meaning.
_SILENT = re.compile(
    r"senseid|sid|anchor|etymid|defdate|defdt|datedef|century|R:.*|RQ:.*|cite[- ].*|ref|ISBN|rf[a-z-]*|attention|attn"
    r"|defn|gloss-stub|stub-gloss|tea room(?: sense)?|hot sense|[cC]|top|topics|cln|catlangname|categorize|wikipedia|wp"
    r"|slim-wikipedia|swp|\+obj|\+preo|indtr|case-gov|g|zh-mw|colou?r panel|†|sic|SIC|no deprecated lang param usage"
    r"|syn|synonyms|ant|antonyms|hypo|hyper|cot|coordinate terms|translation only|translation hub"
)
