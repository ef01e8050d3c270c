from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glossator import Enricher


@pytest.fixture(scope="module")
def enricher(zorp):
    return Enricher(zorp)


@pytest.fixture(scope="module")
def linker(make_workspace):
    """`linker("term", …)(text)` gives the text and term of each mention."""

    def make(*terms, lang="en", **options):
        rows = "".join(f'"{term}",Invented.,slur\n' for term in terms)
        enricher = Enricher(make_workspace("term,definition,labels\n" + rows, langs=(lang[:2],)), lang=lang, **options)
        return lambda text: [(mention.text, mention.term) for mention in enricher.enrich(text).mentions]

    return make


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("😀😀 the zorp", [(7, 11)]),
        ("👩🏽‍🚒 the zorp", [(9, 13)]),
        ("one\r\ntwo\r\nthe zorp", [(14, 18)]),
        ("zorp and zorp", [(0, 4), (9, 13)]),
        ("a zorp😀", [(2, 6)]),
        ("  those   zorps\n", [(10, 15)]),
        ("İİ ß ﬁ zorp", [(7, 11)]),
        ("cut off \ud83d zorp\0", [(10, 14)]),
        ("&quot;zorp&quot; &amp; zorp&#39;s &#128514;zorp", [(6, 10), (23, 27), (43, 47)]),
        ("(zorp)/zorp...zorp!!", [(1, 5), (7, 11), (14, 18)]),
        ("", []),
    ],
)
def test_offsets_count_code_points_of_the_unchanged_text(enricher, text, spans):
    post = enricher.enrich(text)
    assert (post.text, [(mention.start, mention.end) for mention in post.mentions]) == (text, spans)


@pytest.mark.parametrize(
    ("text", "written", "term", "rules"),
    [
        ("ZORP", "ZORP", "zorp", ()),
        ("those zorps", "zorps", "zorp", ("plural",)),
        ("he zorped", "zorped", "zorp", ("inflection",)),
        ("the zorp’s hat", "zorp", "zorp", ()),
        ("anti-zorp", "zorp", "zorp", ()),
        ("*zorp*", "zorp", "zorp", ()),
        ("Glim Folk", "Glim Folk", "glim folk", ()),
        ("glim-folk", "glim-folk", "glim folk", ()),
        ("glim  folk", "glim  folk", "glim folk", ()),
        ("glim folks", "glim folks", "glim folk", ("plural",)),
        ("glim. Folk say", "glim", "glim", ()),
        ("#GlimFolk", "GlimFolk", "glim folk", ("hashtag", "glued")),
        ("gl1m f0lk", "gl1m f0lk", "glim folk", ("leet",)),
        ("they joined IS", "IS", "IS", ()),
        ("z0rp", "z0rp", "zorp", ("leet",)),
        ("z0rps!", "z0rps", "zorp", ("leet", "plural")),
        ("gl!m", "gl!m", "glim", ("leet",)),
        ("zooorp", "zooorp", "zorp", ("stretched",)),
        ("zorpp", "zorpp", "zorp", ("stretched",)),
        ("z00000rp", "z00000rp", "zorp", ("leet", "stretched")),
        ("z o r p", "z o r p", "zorp", ("spaced",)),
        ("what a z o r p he is", "z o r p", "zorp", ("spaced",)),
        ("z.o.r.p.", "z.o.r.p", "zorp", ("spaced",)),
        ("zo-rp", "zo-rp", "zorp", ("spaced",)),
        ("z*rp", "z*rp", "zorp", ("mask",)),
        ("z**p", "z**p", "zorp", ("mask",)),
        ("z#rp", "z#rp", "zorp", ("mask",)),
        ("zrop", "zrop", "zorp", ("swapped",)),
        ("zrp", "zrp", "zorp", ("dropped",)),
        ("zorpz", "zorpz", "zorp", ("respelt", "plural")),
        ("zоrp", "zоrp", "zorp", ("look-alike",)),
        ("ｚｏｒｐ", "ｚｏｒｐ", "zorp", ("look-alike",)),
        ("𝐳𝐨𝐫𝐩", "𝐳𝐨𝐫𝐩", "zorp", ("look-alike",)),
        ("zörp", "zörp", "zorp", ("accents",)),
        ("zo\u200brp", "zo\u200brp", "zorp", ("invisible",)),
        ("zo\u00adrp", "zo\u00adrp", "zorp", ("invisible",)),
        ("z&#111;rp", "z&#111;rp", "zorp", ("entity",)),
        ("#zorp", "zorp", "zorp", ("hashtag",)),
        ("#StopZorpNow", "Zorp", "zorp", ("hashtag",)),
        ("#stopzorpsnow", "zorps", "zorp", ("hashtag", "plural")),
        ("#stop_zorp_now", "zorp", "zorp", ("hashtag",)),
        ("thosezorps", "zorps", "zorp", ("glued", "plural")),
        ("thosez0rps", "z0rps", "zorp", ("glued", "leet", "plural")),
        ("zorpface", "zorp", "zorp", ("glued",)),
        ("so zorpish", "zorpish", "zorp", ("compound",)),
    ],
)
def test_a_term_is_found_however_it_is_written_and_names_its_rules(enricher, text, written, term, rules):
    assert [(each.text, each.term, each.rules) for each in enricher.enrich(text).mentions] == [(written, term, rules)]


@pytest.mark.parametrize(
    "text",
    [
        "a zorpington bus",
        "it is fine",
        "Is it?",
        "IT IS FINE",
        "a glimmer, a glimpse, a grim gleam, so glum and slim",
        "15 or 1s or i5",
        "ask @zorp or see https://example.org/a-zorp/ or mail zorp@example.org",
        "**** and 2*3",
    ],
)
def test_what_only_resembles_a_term_is_left_alone(zorp, text):
    assert Enricher(zorp, all=True).enrich(text).mentions == []


def test_a_common_word_or_a_number_is_never_a_disguise(linker):
    link = linker("loser", "god", "ass", "sos", "hell", "your", "trap", "bos", "coop")
    assert link("looser, goood as 455 505 80s a55 he'll you tarp tap сор") == []


def test_a_word_cut_short_at_the_end_of_a_post_is_not_a_term(linker):
    link = linker("becau", "zorp")
    assert link("think becau…") == link("think becau&#8230; https://example.org/a") == []
    assert link("an becau… and a zorp…") == [("becau", "becau"), ("zorp", "zorp")]


def test_a_first_letter_may_be_a_symbol_and_all_vowels_may_go(linker):
    assert linker("izorp", "villain")("!zorp! !izorp vlln") == [
        ("!zorp", "izorp"),
        ("izorp", "izorp"),
        ("vlln", "villain"),
    ]


def test_two_ordinary_words_run_together_are_not_a_misspelling(linker):
    assert linker("tucute", "ladyboy")("#toocute #ladyboss") == []


def test_a_mask_is_read_only_where_it_can_be_understood(linker):
    link = linker("zorp", "twink", "hebe")
    assert link("z*** *winks **be z*rp") == [("z*rp", "zorp")]


def test_the_longer_term_wins_whatever_the_order(linker):
    for terms in (("glim", "glim folk", "folk song book"), ("folk song book", "glim folk", "glim")):
        assert linker(*terms)("glim folk; glim folk song book") == [
            ("glim folk", "glim folk"),
            ("glim", "glim"),
            ("folk song book", "folk song book"),
        ]


def test_plurals_follow_the_spelling(linker):
    found = linker("zorpi", "zorpy", "zorpish", "zorpman")("zorpis zorpies zorpishes zorpmen")
    assert [term for _, term in found] == ["zorpi", "zorpy", "zorpish", "zorpman"]


def test_numbers_emoji_and_punctuation_can_be_terms(linker):
    link = linker("7788", "77/88", "🛸", "👋", "[[[…]]]", "zorp", "ZQX+")
    assert link("7788 77/88 go🛸🛸 👋🏽 [[[the others]]] [[[zorps]]] zqx+") == [
        ("7788", "7788"),
        ("77/88", "77/88"),
        ("🛸", "🛸"),
        ("🛸", "🛸"),
        ("👋🏽", "👋"),
        ("[[[the others]]]", "[[[…]]]"),
        ("[[[", "[[[…]]]"),
        ("zorps", "zorp"),
        ("zqx+", "ZQX+"),
    ]
    assert link("77880, 0.7788, $7788, 7788%, 1,7788, 7 7 8 8, [[[ alone, sad :[[[ then glad :]]]") == []


def test_an_acronym_in_small_letters_must_be_unmistakable(linker):
    assert linker("ZQX", "MAP", "ZORP")("zqx, zqxs, map, Map, the MAP, zorp") == [
        ("zqx", "ZQX"),
        ("zqxs", "ZQX"),
        ("MAP", "MAP"),
        ("zorp", "ZORP"),
    ]


def test_a_term_never_spans_two_posts(enricher):
    posts = enricher.enrich_many(["a glim", "folk z o", "r p"])
    assert [[mention.term for mention in post.mentions] for post in posts] == [["glim"], [], []]


def test_a_long_post_is_refused_and_the_others_go_through(enricher):
    refused, fine = enricher.enrich_many(["zorp " * 20_001, {"id": 7.0, "text": "zorp", "day": 3}])
    assert "limits.post_characters" in refused.error and refused.mentions == []
    assert (fine.id, fine.meta, len(fine.mentions)) == ("7", {"day": 3}, 1)


@pytest.mark.parametrize(
    "unit", ["z", "!", "*", "😀", "z ", "z.", "z*", "#z", "&amp;", "\u0301", "z\u200b", "(", "a@", "zorp"]
)
def test_a_post_of_one_repeated_thing_is_read(enricher, unit):
    post = enricher.enrich(unit * (99_000 // len(unit)) + " glim")
    assert post.mentions[-1].term == "glim"


PIECES = [
    "zorp",
    "z0rp",
    "glim",
    "folk",
    "IS",
    "z o r p",
    "#",
    "&amp;",
    "&#111;",
    "\u200b",
    "😀",
    "👩🏽‍🚒",
    *" \n\r\t\0-.*'’@é",
    "ß",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@given(st.lists(TEXTS, max_size=5))
def test_mentions_select_their_text_never_overlap_and_ignore_their_batch(enricher, texts):
    for text, post in zip(texts, enricher.enrich_many(texts), strict=True):
        assert post.mentions == enricher.enrich(text).mentions
        assert all(text[each.start : each.end] == each.text != "" for each in post.mentions)
        edges = [edge for each in post.mentions for edge in (each.start, each.end)]
        assert edges == sorted(edges)


def test_threads_give_the_same_results_as_one(zorp, enricher):
    texts = [f"{'so ' * (number % 9)}z{'o' * (number % 5)}rp glim folk {number}" for number in range(400)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Enricher(zorp).enrich, texts)) == [enricher.enrich(text) for text in texts]


def test_a_term_is_linked_only_in_its_language(make_workspace):
    workspace = make_workspace("term,definition,lang\nzorp,Invented.,en\nglimmerd,Verzonnen.,nl\n")
    for lang, terms in (("en", ["zorp"]), ("nl", ["glimmerd"]), ("nl,EN-gb", ["zorp", "glimmerd"])):
        assert [each.term for each in Enricher(workspace, lang=lang).enrich("zorp glimmerd").mentions] == terms


def test_dutch_endings_and_accents(linker):
    found = linker("zorpaap", "glimkop", "geëzorpt", lang="nl")("zorpapen, glimkoppen, glimkopje, glimkop's, geezorpt")
    assert [term for _, term in found] == ["zorpaap", "glimkop", "glimkop", "glimkop", "geëzorpt"]


def test_greek_accents_and_final_sigma(linker):
    link = linker("ζόρπος", "γέρος", lang="el")
    assert [text for text, _ in link("ΖΟΡΠΟΣ ζορπος ζόρποσ ζο\u0301ρπος ζόρπους")] == [
        "ΖΟΡΠΟΣ", "ζορπος", "ζόρποσ", "ζο\u0301ρπος", "ζόρπους",
    ]  # fmt: skip
    assert link("ένας γερός γέρος") == [("γέρος", "γέρος")]


def test_korean_particles(linker):
    link = linker("조르프", "사", lang="ko")
    assert link("조르프가 조르프들은 조르프한테는") == [("조르프", "조르프")] * 3
    assert link("조르프산 조프르 사이 사과") == []


def test_sinhala_marks_and_joiners(linker):
    link = linker("ප්\u200dරකොර", "සොර්ප", lang="si")
    assert [term for _, term in link("ප්රකොර, ප්\u200dරකොර සොර්පලාට")] == ["ප්\u200dරකොර", "ප්\u200dරකොර", "සොර්ප"]
    assert link("සොර්පා සොරප") == []


def test_no_misspelling_is_guessed_without_word_frequencies(linker):
    assert linker("zorp", lang="sw")("zrop zrp zorpp z0rp zooorp") == [("z0rp", "zorp"), ("zooorp", "zorp")]


def test_warming_up_changes_no_result():
    texts = ["the k3babs are back", "a lovely kebab for lunch", "IT IS an incel thing", "#NoSimps, so it was"]
    warm = Enricher()
    warm.warm_up()
    posts = list(warm.enrich_many(texts))
    assert posts == list(Enricher().enrich_many(texts))
    assert posts[0].mentions[0].term == "kebab"
