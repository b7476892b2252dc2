import bz2
import gzip
import random
import shutil
import subprocess

import kenlm
import pytest

from tfgec.errors import TfgecError
from tfgec.smt.kneser_ney import estimate
from tfgec.smt.language_model import copy_arpa, open_arpa, write_arpa

WORDS = [f"w{number}" for number in range(40)]


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    weights = [1 / rank**2 for rank in range(1, len(WORDS) + 1)]
    return [rng.choices(WORDS, weights, k=rng.randrange(1, 9)) for _ in range(400)]


def ngrams(lines):
    rows = (line.rstrip("\n").split("\t") for line in lines if "\t" in line)
    return {row[1]: (float(row[0]), float(row[2]) if row[2:] else 0.0) for row in rows}


@pytest.mark.parametrize(("minimum", "size"), [(1, 0), (2, 0), (1, 100)])
def test_probabilities_sum_to_one_after_any_context(sentences, tmp_path, minimum, size):
    path = tmp_path / "model.bz2"
    write_arpa(path, estimate(([each] for each in sentences), [minimum] * 5, size))
    model = open_arpa(path)
    known = [word for word in WORDS if word in model]
    for sentence in sentences[:10]:
        state, after = kenlm.State(), kenlm.State()
        model.BeginSentenceWrite(state)
        for word in sentence:
            total = sum(10 ** model.BaseScore(state, w, after) for w in (*known, "</s>", "<unk>"))
            assert total == pytest.approx(1, abs=1e-4)
            model.BaseScore(state, word, after)
            state, after = after, state


def test_a_small_model_is_as_worked_out_by_hand():
    model = ngrams(estimate([[["a", "b"], ["a", "a"]]], [1, 1]))
    # a, b and </s> follow 2, 1 and 2 different words, and discounts free 2.5 of those 5 counts.
    unigram = (2 - 1) / 5 + 0.5 / 4
    assert 10 ** model["a"][0] == pytest.approx(unigram, abs=1e-5)
    assert 10 ** model["<s> a"][0] == pytest.approx((2 - 1) / 2 + 0.5 * unigram, abs=1e-5)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="KenLM's estimator is not installed")
def test_estimates_equal_those_of_lmplz(sentences):
    text = "".join(f"{' '.join(words)}\n" for words in sentences)
    command = ["lmplz", "-o", "5", "-S", "50M", "--discount_fallback"]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    theirs, ours = ngrams(result.stdout.split("\n")), ngrams(estimate([sentences], [1] * 5))
    assert ours.keys() == theirs.keys()
    for ngram in ours.keys() - {"<s>"}:
        assert ours[ngram] == pytest.approx(theirs[ngram], abs=1e-4), ngram


def test_pruning_keeps_to_the_size(sentences):
    kept = [ngram for ngram in ngrams(estimate([sentences], [1] * 5, 100)) if " " in ngram]
    assert 80 <= len(kept) <= 100


def test_what_one_writer_repeats_is_not_shared():
    texts = [[["my", "secret"]] * 9, [["my", "cat"]], [["my", "cat"]]]
    model = ngrams(estimate(texts, [2] * 3))
    assert "<s> my cat" in model
    assert not any("secret" in ngram for ngram in model)


ARPA = "".join(estimate([[["a", "b"], ["b"]]], [1, 1]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crlf.arpa", ARPA.replace("\n", "\r\n").encode("utf-8-sig")),
        ("packed.arpa.gz", gzip.compress(ARPA.encode())),
        ("cut.arpa", ARPA.rstrip().encode()),
    ],
)
def test_a_model_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "plain.arpa").write_text(ARPA)
    assert open_arpa(tmp_path / name).score("a b") == open_arpa(tmp_path / "plain.arpa").score(
        "a b"
    )


@pytest.mark.parametrize(("line", "text"), [(1, "hello"), (8, "oops\ta"), (14, "-1\ta zebra")])
def test_a_malformed_model_is_named_with_its_line(tmp_path, line, text):
    lines = ARPA.split("\n")
    lines[line - 1] = text
    (tmp_path / "bad.arpa").write_text("\n".join(lines))
    with pytest.raises(TfgecError, match=rf"bad.arpa:{line}: not a valid ARPA model"):
        open_arpa(tmp_path / "bad.arpa")


def copied(tmp_path, text):
    (tmp_path / "own.arpa").write_text(text)
    copy_arpa(tmp_path / "own.arpa", tmp_path / "copy.bz2")
    return open_arpa(tmp_path / "copy.bz2")


@pytest.mark.parametrize(
    "text",
    [
        f"A toolkit made this.\nIts data follow the \\data\\ mark.\n\n{ARPA}",
        ARPA.replace("\t", "  "),
        ARPA.replace("\n", " \n"),
        ARPA.replace("ngram ", "ngram  ").replace("=", "=    "),
    ],
    ids=["preamble", "spaces", "trailing spaces", "padded counts"],
)
def test_another_toolkits_layout_gives_the_same_scores(tmp_path, text):
    assert copied(tmp_path, text).score("a b") == copied(tmp_path, ARPA).score("a b")


def test_a_model_loses_moses_escapes_as_its_phrase_table_does(tmp_path):
    escaped, plain = (
        copied(tmp_path, "".join(estimate([[["it", word, "&", "&amp;"]]], [1, 1])))
        for word in ("&apos;s", "'s")
    )
    assert escaped.score("it 's & &amp;") == plain.score("it 's & &amp;")
    assert "&amp;" in escaped


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nNotes\n" + ARPA.replace("\ta b", "\ta zebra"), ":18: .*zebra"),
        (ARPA.replace("\ta b", "\ta"), ":15: .*a 2-gram"),
        (ARPA.replace("2=4", "2=4000000000000"), ":3: .*cut short"),
        (ARPA.replace("\\end\\", ""), ":16: .*'End of file'"),
        (f"iARPA\n\n{ARPA}", ":1: .*compile-lm"),
        ("".join(estimate([[["a"]]], [1])), ":3: .*at least a bigram"),
        ("".join(estimate([[["a"]]], [1] * 7)), ":8: .*orders above 6"),
    ],
    ids=["unknown word", "short", "count", "no end", "IRSTLM", "order 1", "order 7"],
)
def test_a_model_that_cannot_be_used_is_not_stored(tmp_path, text, message):
    with pytest.raises(TfgecError, match=f"own.arpa{message}"):
        copied(tmp_path, text)
    assert not (tmp_path / "copy.bz2").exists()


def test_a_bzipped_model_in_another_encoding_is_named_with_its_line(tmp_path):
    content = ARPA.replace("\ta b", "\ta é").encode("latin-1")
    (tmp_path / "own.bz2").write_bytes(bz2.compress(content))
    with pytest.raises(TfgecError, match=r"own\.bz2:15: not UTF-8"):
        copy_arpa(tmp_path / "own.bz2", tmp_path / "copy.bz2")
