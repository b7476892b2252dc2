import random
from itertools import islice, repeat

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.table_system import TableSystem, corrector
from tfgec import Corrector, Settings, TfgecError
from tfgec.edits import TokenEdit, apply_edits, apply_token_edits
from tfgec.text.spacing import LINE_BREAK

PROTECTED = ["https://a.org/teh?i=a", "`he go`", "iPhone", "1,200.50", "👩‍🔬", "snake_case"]
WORDS = ["the", "the", "he", "have", "don’t", "it's", "cafe\u0301", "They", ",", ".", '"', "(", "—"]
GAPS = [" ", " ", " ", "", "\n", "\r\n", "\t", "\n\n", "\xa0"]
MARKUP = ["**the cat**", "*it*", "[the dog](teh.md)", "&amp;", "\n> it", "\n- it", "<b>it</b>"]
seeded = settings(max_examples=200)


def texts(words, gaps=GAPS):
    pairs = st.lists(st.tuples(words, st.sampled_from(gaps)), max_size=25)
    return pairs.map(lambda pairs: "".join(word + gap for word, gap in pairs))


ANY_TEXT = texts(st.sampled_from(WORDS + MARKUP) | st.text(st.characters(), max_size=3))


class Vandal:
    """Makes dense random edits, which depend on the sentence alone, and ignores all locks."""

    def check(self, sentences, min_confidence=None):
        return [list(self.edits(sentence.words)) for sentence in sentences]

    def edits(self, words, choices=("a", "dog", ",", ".", "-", "n't", "'s", '"')):
        rng = random.Random(ascii(words))
        at = rng.randrange(3)
        while at <= len(words):
            end = min(len(words), at + rng.randrange(3))
            yield TokenEdit(at, end, tuple(rng.choices(choices, k=rng.randrange(at == end, 3))))
            at = end + rng.randrange(at == end, 3)


VANDAL = Corrector(Vandal(), settings=Settings())


@seeded
@given(ANY_TEXT, st.sampled_from(["text", "markdown", "tokenized"]))
def test_edits_are_exact_and_keep_every_line_break(text, format):
    result = next(VANDAL.pipe([text], format))
    position = 0
    for edit in result.edits:
        assert position <= edit.start < edit.end
        assert text[edit.start : edit.end] == edit.original != edit.replacement
        position = edit.end
    assert result.corrected == apply_edits(text, result.edits)
    if format != "tokenized":
        assert LINE_BREAK.findall(result.corrected) == LINE_BREAK.findall(text)


@seeded
@given(
    texts(st.sampled_from(WORDS + PROTECTED), [" ", "\n"]), st.sampled_from(["text", "markdown"])
)
def test_protected_spans_never_change(text, format):
    corrected = VANDAL.correct(text, format)
    assert [corrected.count(span) for span in PROTECTED] == [text.count(s) for s in PROTECTED]


@seeded
@given(texts(st.sampled_from(WORDS + MARKUP), [" ", "\n"]))
def test_markdown_keeps_its_structure(text):
    def structure(text):
        return [e for e in pyromark.events(text) if isinstance(e, dict) and "Text" not in e]

    assert structure(VANDAL.correct(text, "markdown")) == structure(text)


@seeded
@given(st.lists(st.sampled_from(["the", "it", "n't", ",", "they"]), min_size=1, max_size=12))
def test_tokenized_output_is_the_systems_own(words):
    words = ["the", "the", *words]
    expected = apply_token_edits(words, Vandal().edits(tuple(words)))
    assert VANDAL.correct_tokens([words]) == [expected] or not expected


@settings(seeded, max_examples=40)
@given(st.lists(ANY_TEXT, max_size=4))
def test_edits_do_not_depend_on_the_batch_or_the_piece(batch):
    alone = [VANDAL.check(text) for text in batch]
    assert [result.edits for result in VANDAL.pipe(batch)] == alone
    assert [[e for piece in VANDAL.pieces(t, 1) for e in piece.edits] for t in batch] == alone


@seeded
@given(ANY_TEXT, st.sampled_from(["text", "markdown"]))
def test_text_with_no_edits_comes_back_as_it_was(text, format):
    assert corrector({}).correct(text, format) == text


@pytest.mark.parametrize("text", ["He have it.", ""])
def test_pipe_batches_an_endless_stream(text):
    fixer = corrector({"have": "has"})
    results = islice(fixer.pipe(repeat(text)), 1500)
    assert {result.corrected for result in results} == {text.replace("have", "has")}
    assert len(fixer.system.calls) <= 2


def test_a_long_text_is_checked_to_its_end():
    text = "It is fine. " * 3000 + "He have it."
    results = corrector({"have": "has"}).pipe(["He have it.", text, "He have it."])
    assert [[edit.start for edit in result.edits] for result in results] == [[3], [36003], [3]]


def test_pieces_does_only_the_work_that_is_asked_for():
    fixer = corrector({"have": "has"})
    first = next(fixer.pieces("He have it. " * 100, words=8))
    assert first.sentences == [(0, 11), (12, 23)]
    assert [len(call) for call in fixer.system.calls] == [2]


def test_options_apply_to_the_copy_alone():
    fixer = corrector({"have": "has"}, error_type="R:VERB:SVA", confidence=0.6)
    for options in {"ignore": ["verb"]}, {"words": ["Have"]}, {"min_confidence": 0.7}:
        assert not fixer.with_options(**options).check("He have it.")
    assert fixer.with_options(ignore=["M:VERB", "VERB:FORM"]).check("He have it.")
    with pytest.raises(TfgecError, match="between 0 and 1"):
        fixer.with_options(min_confidence=float("nan"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tfgec.toml", 'dictionary = ["Frobly"]'),
        ("tfgec.toml", '\ufeffignore = ["SPELL"]\r\n'),
        ("pyproject.toml", '[tool.tfgec]\nignore = ["R:SPELL"]'),
    ],
)
def test_settings_are_found_above_the_working_folder(tmp_path, monkeypatch, name, content):
    (tmp_path / name).write_bytes(content.encode())
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text("[project]")
    monkeypatch.chdir(tmp_path / "inner")
    system = TableSystem({"frobly": "probably"}, "R:SPELL")
    assert not Corrector(system).check("It is frobly.")
    assert Corrector(system, settings=Settings()).check("It is frobly.")


def test_options_take_a_lone_string_and_refuse_an_unknown_type():
    corrector = Corrector(TableSystem({"frobly": "probably"}, "R:SPELL"), settings=Settings())
    assert corrector.check("It is frobly.")
    assert not corrector.with_options(ignore="SPELL").check("It is frobly.")
    assert not corrector.with_options(words="frobly").check("It is frobly.")
    with pytest.raises(TfgecError, match="unknown error type 'COMMAS'"):
        corrector.with_options(ignore=["COMMAS"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"words = []", "unknown setting 'words'"),
        (b'ignore = "PUNCT"', "must be a list"),
        (b'ignore = ["COMMAS"]', "unknown error type 'COMMAS'"),
        (b"ignore = [", "not valid TOML"),
        (b'dictionary = ["caf\xe9"]', "not UTF-8"),
    ],
)
def test_bad_settings_name_their_file_and_cause(tmp_path, monkeypatch, content, cause):
    (tmp_path / "tfgec.toml").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TfgecError, match=f"tfgec.toml.*{cause}"):
        Corrector(TableSystem({}))
