"""The inflected forms that a headword template shows."""

import re
from collections.abc import Callable, Iterator

from kg.sources.wiktionary.records import RecordForm
from kg.sources.wiktionary.templates import Call, split_term

_ONE_SYLLABLE = re.compile(r"(?:^|[ -])(?:[^aeiou -]*|[^aeiou -]*qu)[aeiou][^aeiouwxyh -]$")
_INFLECTION = re.compile(r"plural|singular|past|participle|comparative|superlative|feminine|masculine|genitive")


def inflections(call: Call) -> list[RecordForm]:
    """Nothing for a template that we do not know: the linker's own rules still apply."""
    forms: dict[str, RecordForm] = {}
    for written, tag in _HEADWORDS.get(call.name, lambda call: iter(()))(call):
        word, modifiers = split_term(written)
        if word != call.title and re.fullmatch(r"\w[\w '’./&-]*", word):
            notes = re.findall(r"\w+", " ".join(modifiers.get(name, "") for name in ("l", "ll", "q", "qq")))
            forms.setdefault(word, RecordForm(word, [tag, *notes]))
    return list(forms.values())


def _add_s(word: str) -> str:
    if re.search(r"(?:[sxz]|[cs]h)$", word):
        return word + "es"
    return word[:-1] + "ies" if re.search(r"(?:[^aeiou]|qu)y$", word) else word + "s"


def _add(word: str, ending: str, *, double: bool = False) -> str:
    """Add -ing, -ed, -er or -est."""
    if double or _ONE_SYLLABLE.search(word):
        return word + word[-1] + ending
    if ending == "ing":
        return re.sub(r"(?:(?<=[^aeioy])|(?<=u))e$", "", re.sub(r"ie$", "y", word) if len(word) > 2 else word) + ending
    return re.sub(r"(?<=[^aeiou])y$", "i", word.removesuffix("e")) + ending


def _qualified(call: Call, name: str, form: str) -> str:
    note = call.named.get(f"{name}qual") or call.named.get(f"{name}_qual")
    return f"{form}<q:{note}>" if note else form


def _english_noun(call: Call) -> Iterator[tuple[str, str]]:
    word = call.title
    codes = {"s": word + "s", "es": word + "es", "ies": word[:-1] + "ies", "+": _add_s(word)}
    codes["++"] = word + word[-1] + "es" if word[-1] in "sz" else codes["+"]
    listed = [value for value in call.values if value not in ("", "~")]
    plurals = [value for value in listed if value not in ("-", "?", "!", "p")]
    for number, value in enumerate(plurals if listed or call.name != "en-noun" else ["+"], 1):
        code, bracket, modifiers = value.partition("<")
        form = codes.get(code, code.replace("~", word)) + bracket + modifiers
        yield _qualified(call, f"pl{number if number > 1 else ''}", form), "plural"


def _english_verb(call: Call) -> Iterator[tuple[str, str]]:
    before, word, after, values = "", call.title, "", call.values
    if phrase := re.fullmatch(r"(.*?)([^ <]+)<([^<>:]*)>([^<>]*)", call.at(0)):  # zorp<,,zarp> off
        before, word, after, values = phrase[1], phrase[2], phrase[4], phrase[3].split(",")
    elif call.at(0) in ("*", "++*"):  # the first word inflects
        word, space, rest = word.partition(" ")
        after, values = space + rest, [call.at(0).rstrip("*"), *values[1:]]
    regular = [_add_s(word), *(_add(word, ending, double=values[:1] == ["++"]) for ending in ("ing", "ed", "ed"))]
    if not phrase and (older := _older_verb(word, values)):
        values = older
    # The past participle is the past unless it is given.
    for value, usual in zip(values + [""] * (3 - len(values)), regular, strict=False):
        for choice in re.split(r",(?![^<>]*>)|:(?![^<>]*>)", value):
            code = choice.partition("<")[0]
            form = usual if code in ("", "+", "++", "^") else choice.replace("~", word)
            yield before + form + after if form != "-" else "", "inflection"
    for name, value in call.named.items():
        if re.fullmatch(r"(?:past|past_ptc|pres_ptc|pres_3sg)\d", name):
            yield _qualified(call, name, value), "inflection"


def _older_verb(word: str, values: list[str]) -> list[str] | None:
    """The earlier syntax gives a stem and an ending: `es`, `zorpp`, `zorp|p|ed`, `tr|ies`."""
    *stems, ending = values if values and values[-1] in ("es", "ies", "d", "ed", "ing") else [*values, ""]
    stem = "".join(stems) or word
    if not values or not stem.isalpha() or (not ending and (len(stems) > 2 or stem == _add_s(word))):
        return None
    if ending == "ies":
        return [stem + "ies", word + "ing", stem + "ied"]
    return [stem + "es" if ending == "es" else "", stem + "ing", stem + ("d" if ending == "d" else "ed")]


def _english_adjective(call: Call) -> Iterator[tuple[str, str]]:
    for value in call.values:
        if value == "er":
            yield _add(call.title, "er"), "comparative"
            yield _add(call.title, "est"), "superlative"
        elif value.endswith("er") and value != "further":
            yield value, "comparative"
            yield call.named.get("sup") or ("best" if value == "better" else value[:-2] + "est"), "superlative"


def _gender_then_plural(call: Call) -> Iterator[tuple[str, str]]:
    for value in (*call.at(1).split(","), call.named.get("pl2", "")):
        yield call.title + value[1:] if re.fullmatch(r"-\w+", value) else value, "plural"


def _named_pairs(call: Call) -> Iterator[tuple[str, str]]:
    """`{{head|en|noun|plural|zorps|or|zorpen}}`."""
    tag = ""
    for name, form in zip(call.values[2::2], call.values[3::2], strict=False):
        tag = tag if name == "or" else name
        if _INFLECTION.search(tag):
            yield form, tag


_HEADWORDS: dict[str, Callable[[Call], Iterator[tuple[str, str]]]] = {
    **dict.fromkeys(("en-noun", "en-proper noun", "en-proper-noun", "en-prop"), _english_noun),
    **dict.fromkeys(("en-adj", "en-adv"), _english_adjective),
    **dict.fromkeys(("nl-noun", "el-noun"), _gender_then_plural),
    "en-verb": _english_verb,
    "head": _named_pairs,
}
