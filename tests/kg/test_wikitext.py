import bz2
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.sources.wiktionary.wikitext import read_page

MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|''|</?[a-zA-Z][^<>]*>|<!--|&#?\w+;|\w=\w+\|")


def records(body, title="zorp"):
    return list(read_page(title, f"==English==\n{body}", {"English": "en"}, Counter()))


def senses(lines, head="{{en-noun}}"):
    return [sense for record in records(f"===Noun===\n{head}\n{lines}") for sense in record.senses]


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("{{lb|en|slang|derogatory}} A [[fool]]ish [[man|fellow]].", "(slang, derogatory) A foolish fellow."),
        (
            "{{lb|en|now|sometimes|offensive|or|humorous|US|_|slang}} A.",
            "(now sometimes offensive or humorous, US slang) A.",
        ),
        ("{{senseid|en|Q1}}{{lb|en|white power}} {{q|rare}} A code.", "(white supremacy, rare) A code."),
        ("{{context|vulgar|lang=en}} A fool. {{lb|en|dated}} {{defdate|1900}}", "(vulgar, dated) A fool."),
        ("(''slang'') A fool.", "(slang) A fool."),
        ("A lamp; {{lb|en|derogatory}} its owner.", "A lamp; (derogatory) its owner."),
        ("{{n-g|A term of [[abuse]] for a {{l|en|fool}}.}}", "A term of abuse for a fool."),
        ("{{ng|1=Used as {{m|en|glim||lamp}} is}} {{gl|of people}}", "Used as glim (“lamp”) is (of people)"),
        ("A fan of {{w|Zorp (band)|Zorp}} or [[w:Glim]] or {{w|Lamp}}.", "A fan of Zorp or Glim or Lamp."),
        ("{{l|en|glim#Noun}}, [[lamp#English]], {{l|en|lamp|lamps}}", "glim, lamp, lamps"),
        ("{{alt form|en|glim|t=a [[fool]]}}.", "Alternative form of glim (“a fool”)."),
        ("{{alt sp|en|glim<t:a fool>|from=AAVE}}", "Alternative spelling of glim (“a fool”)"),
        ("{{clipping of|en|zorpington|nodot=1}}: a town.", "Clipping of zorpington: a town."),
        ("{{init of|en|w:Zone of Real People}}", "Initialism of Zone of Real People"),
        ("{{initialism of|[[a]] [[b]]|lang=en}}", "Initialism of a b"),
        ("{{abbreviation of|zorpington}}", "Abbreviation of zorpington"),
        ("See [[#Verb]], [[Re:Zorp]] or [[Appendix:Glims]].", "See Verb, Re:Zorp or Glims."),
        ("{{acronym of||zone of rest|lang=en}}", "Acronym of zone of rest"),
        ("{{syn of|en|glim,lamp}}", "Synonym of glim, lamp"),
        ("{{form of|en|Censored spelling|glim}}", "Censored spelling of glim"),
        ("{{infl of|en|glim||p}}", "Plural of glim"),
        ("{{&lit|en|glim|folk}}", "Used other than figuratively or idiomatically: see glim, folk."),
        ("{{place|en|town|s/Ohio|c/USA}}.", "A town in Ohio, USA."),
        ("{{place|en|A <<city>> in <<c/France>>}}", "A city in France"),
        ("{{surname|en|from=Irish}}, or {{given name|en|male}}", "A surname, or A male given name"),
        ("A&nbsp;''big'' '''one''''s<ref>{{R:X|a\n|b}}</ref><!-- no\n--> 10<sup>9</sup>", "A big one's 10⁹"),
        ("A fool.[[Category:Fools]] [[File:a.png|thumb|A hat]] {{C|en|People}}{{rfv-sense|en}}", "A fool."),
        ("{{n-g|Over\ntwo lines.}}", "Over two lines."),
        ("A person who is {{unheard-of|not}} a fool.", "A person who is […] a fool."),
        ("{{n-g|Not {{unheard-of}} at all}}", "Not […] at all"),
        ("Equal to <math>\\frac{1}{2}</math>.", "Equal to […]."),
    ],
)
def test_a_definition_is_plain_words(wikitext, shown):
    assert [sense.raw_glosses for sense in senses(f"# {wikitext}")] == [[shown]]


@pytest.mark.parametrize(
    "wikitext", ["{{rfdef|en}}", "{{lb|en|slang}} {{unheard-of|x}}.", "A [[broken link", "{{l|en|a"]
)
def test_a_definition_without_words_or_with_broken_markup_is_left_out(wikitext):
    assert [sense.glosses for sense in senses(f"# {wikitext}\n#: {{{{ux|en|Lost.}}}}\n# Next.")] == [["Next."]]


def test_subsenses_inherit_and_examples_stay_with_their_sense():
    lines = """# {{lb|en|derogatory}} A fool.
#: {{syn|en|glim}}
#: {{ux|en|What a '''zorp'''!}}
#* {{quote-book|en|year=2000
|passage=A quotation.}}
## {{lb|en|rare}} A rich fool.
##: ''Zorps buy hats.''
# {{lb|en|vulgar}}
## A nose.
# Of lamps:
## A wick."""
    assert [
        (sense.raw_glosses, [one.text for one in sense.examples]) for sense in senses(lines, "{{tlb|en|slang}}")
    ] == [
        (["(slang, derogatory) A fool."], ["What a zorp!"]),
        (["(slang, derogatory) A fool.", "(rare) A rich fool."], ["Zorps buy hats."]),
        (["(slang, vulgar) A nose."], []),
        (["(slang) Of lamps:", "A wick."], []),
    ]


def test_form_of_templates_point_to_their_word():
    respelt, plural, derived = senses("# {{obs sp|en|glim#Noun}}\n# {{plural of|en|zor}}\n# {{diminutive of|en|z}}")
    assert ([link.word for link in respelt.alt_of], respelt.tags) == (["glim"], ["obsolete"])
    assert ([link.word for link in plural.form_of], plural.alt_of) == (["zor"], [])
    assert derived.alt_of == derived.form_of == []


@pytest.mark.parametrize(
    ("title", "head", "forms"),
    [
        ("zorpy", "{{en-noun}}", "zorpies"),
        ("zorch", "{{en-noun|~}}", "zorches"),
        ("zorp", "{{en-noun|-}}", ""),
        ("zorps", "{{en-noun|p}}", ""),
        ("zorp", "{{en-noun|-|+|zorpim<l:rare>}}", "zorps,zorpim"),
        ("Zorp", "{{en-proper noun}}", ""),
        ("glim", "{{en-verb}}", "glims,glimming,glimmed"),
        ("zorpe", "{{en-verb}}", "zorpes,zorping,zorped"),
        ("unglim", "{{en-verb|++}}", "unglims,unglimming,unglimmed"),
        ("unglim", "{{en-verb|unglimm}}", "unglims,unglimming,unglimmed"),
        ("zorpy", "{{en-verb|zorp|ies}}", "zorpies,zorpying,zorpied"),
        ("zing", "{{en-verb|~s|~ing|zang|+,zung<l:rare,dialectal>}}", "zings,zinging,zang,zinged,zung"),
        ("zorp off", "{{en-verb|*}}", "zorps off,zorping off,zorped off"),
        ("zorp off", "{{en-verb|zorp<,,zarp> off}}", "zorps off,zorping off,zarp off"),
        ("zorpy", "{{en-adj|er|more}}", "zorpier,zorpiest"),
        ("zorp", "{{head|en|noun|plural|zorpen|or|zorps|see|glim}}", "zorpen,zorps"),
    ],
)
def test_headwords_give_inflections(title, head, forms):
    (record,) = records(f"===Noun===\n{head}\n# A word.", title)
    assert ",".join(form.form for form in record.forms) == forms


def test_alternative_forms_belong_to_their_etymology():
    first, second = records("""===Alternative forms===
* {{alt|en|zawrp|zorpe||obsolete}}
===Etymology 1===
====Noun====
# A loaf.
===Etymology 2===
====Alternative forms====
* [[z0rp]] (''[[leetspeak]]''), {{l|en|zrp}}
====Verb====
# To land.
==Dutch==
===Noun===
# neighbour""")
    assert [(form.form, form.tags) for form in first.forms] == [
        (word, ["alternative", "obsolete"]) for word in ("zawrp", "zorpe")
    ]
    assert (second.pos, [form.form for form in second.forms]) == ("verb", ["zawrp", "zorpe", "z0rp", "zrp"])


PIECES = (
    "{{ }} [[ ]] | = '' ''' < > <b> </b> <ref> </ref> <!-- --> ( ) # : * , a en lb|en| l|en| w| place|en| frac".split()
)
PIECES += ["\n", " ", "{{alt form|en|", "{{form of|", "{{en-verb|", "{{en-noun|", "{{ux|en|", "{{place|en|def=|t1=a|"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), min_size=20, max_size=20))
def test_no_wikitext_breaks_the_reader_or_leaks(texts):
    for text in texts:
        for record in records(f"===Alternative forms===\n* {text}\n===Noun===\n{text}\n# {text}"):
            assert not any(MARKUP.search(gloss) for sense in record.senses for gloss in sense.glosses)


@pytest.fixture(scope="module")
def pages(data):
    with bz2.open(data / "wiktionary/pages-articles.xml.bz2") as file:
        found = ElementTree.parse(file).iterfind("{*}page")
        return {page.findtext("{*}title"): page.findtext("{*}revision/{*}text") for page in found}


@pytest.mark.real
def test_no_markup_reaches_a_real_definition_in_any_language(pages):
    languages = {name: name for text in pages.values() for name in re.findall(r"(?m)^==([^=]+)==", text)}
    found = [record for title, text in pages.items() for record in read_page(title, text, languages, Counter())]
    every = [sense for record in found for sense in record.senses]
    texts = [form.form for record in found for form in record.forms]
    texts += [text for sense in every for text in (*sense.raw_glosses, *(one.text for one in sense.examples))]
    assert (len(pages), [text for text in texts if MARKUP.search(text)]) == (1394, [])
    assert len(every) > 10_000
    assert sum("[…]" in sense.glosses[-1] for sense in every) < 15


@pytest.mark.real
def test_real_definitions_keep_every_word_written_outside_a_template(pages):
    english = "".join(
        found[0] for text in pages.values() if (found := re.search(r"(?s)==English==.*?(?=\n==\w|$)", text))
    )
    english = re.sub(r"(?s)<!--.*?-->|<ref[^>]*/>|<ref.*?</ref>|<math>.*?</math>", "", english)
    lines = re.findall(r"(?m)^#+([^#:*].*)", english)
    assert len(lines) > 5000
    for line in lines:
        outside = re.sub(
            r"\{\{.*\}\}|\[\[(?:Category|File|Image):.*|\[\[[^]|]*\||\[\[w:|#\w+\]\]|\[http\S+|<.*?>|&\w+;", " ", line
        )
        shown = " ".join(sense.raw_glosses[0] for sense in senses(f"# {line}"))
        assert [word for word in re.findall(r"[a-z]{3,}", outside) if word not in shown] == [], line
