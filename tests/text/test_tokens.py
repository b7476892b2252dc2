import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfgec.text.language import is_english
from tfgec.text.sentences import MAX_TOKENS, split_sentences
from tfgec.text.tokens import OPAQUE, tokenize


def words(text):
    return [token.word for token in tokenize(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He can’t, and Jo's won't.", "He ca n't , and Jo 's wo n't ."),
        ("“A well-known cafe\u0301”", '" A well-known café "'),
        ("infor\xadmation", "information"),
        ("Ask Dr. Li, e.g. at 5 p.m.", "Ask Dr. Li , e.g. at 5 p.m."),
        ("See No. 5. He said no.", "See No. 5 . He said no ."),
        ("It is $1,200.50 (12%).", "It is $ 1,200.50 ( 12 % ) ."),
        ("I like it.it is fun.So is this", "I like it . it is fun . So is this"),
        ("Use C++ and/or C#", "Use C++ and / or C#"),
        ("`len`'s result", f"{OPAQUE} 's result"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    "span",
    [
        "https://example.org/a_(b)?c=d", "jo@example.org", "@jo", "#topic", "~/.bashrc", "a/b/c",
        r"C:\Users\jo", "notes.md", "example.it", "v1.2.3", "--dry-run", "snake_case", "__init__",
        "os.path.join()", "$HOME", "`he go`", '<a href="x">', "{name}", ":)", "file(s)", "*.txt",
        "pathlib.Path", "acgt" * 20,
    ],
)  # fmt: skip
def test_opaque_spans_leave_the_full_stop_out(span):
    assert words(f"See {span}.") == ["See", OPAQUE, "."]


@pytest.mark.parametrize(
    "emoji", ["👩‍🔬", "👍🏽", "🇫🇮", "❤️", "🏴\U000e0067\U000e0062\U000e0077\U000e007f"]
)
def test_an_emoji_is_one_token(emoji):
    assert words(f"Go{emoji}{emoji}") == ["Go", emoji, emoji]


@given(st.text() | st.text("ab1 .'’-_/`<\u200d\u0301\xad\ufeff"))
def test_tokens_are_ordered_and_hold_every_letter(text):
    position = 0
    for start, end, word in tokenize(text):
        assert position <= start < end and word
        assert not any(c.isalnum() for c in text[position:start])
        position = end
    assert not any(c.isalnum() for c in text[position:])


@pytest.mark.parametrize(
    ("text", "firsts"),
    [
        ('He said "Go." She went. then left', ["He", "She", "then"]),
        ('"Why?" he asked. Mr. Li knew... and left.', ['"', "Mr."]),
    ],
)
def test_sentences(text, firsts):
    assert [sentence[0].word for sentence in split_sentences(tokenize(text))] == firsts


def test_an_endless_sentence_is_cut_and_loses_nothing():
    sentences = split_sentences(tokenize("on " * (MAX_TOKENS + 7)))
    assert [len(sentence) for sentence in sentences] == [MAX_TOKENS, 7]


@pytest.mark.parametrize(
    "text",
    [
        "Morgen fahren wir mit dem Zug in die Stadt.",
        "Nous avons mangé une tarte aux pommes.",
        "Mi hermano vive en una casa muy grande.",
        "Ik heb gisteren een nieuwe fiets gekocht.",
        "Мы вчера гуляли в парке.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit.",
    ],
)
def test_other_languages(text):
    assert not is_english(words(text))


@pytest.mark.parametrize(
    "text",
    [
        "I recieved your leter yesteday.",
        "Nomvula Dlamini-Okonkwo live in Jyväskylä.",
        "Mitochondria produces adenosine triphosphate.",
        "She ordered a crème brûlée.",
        "Thnaks!",
    ],
)
def test_faulty_or_rare_english_is_english(text):
    assert is_english(words(text))
