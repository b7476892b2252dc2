"""How a system's token edits come out in the writer's text."""

import pytest

from tests.table_system import corrector
from tfgec import Corrector, Settings
from tfgec.edits import TokenEdit
from tfgec.text.prose import Piece, annotated
from tfgec.text.tokens import OPAQUE


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("talk about", "talk", "We talk about it.", "We talk it."),
        ("talk about", "talk", "We talk about.", "We talk."),
        ("So we", "We", "So we left.", "We left."),
        ("know ,", "know", "I know, that it is.", "I know that it is."),
        ("know ,", "know", "I know,that it is.", "I know that it is."),
        ("the", "", "We saw (the London) then.", "We saw (London) then."),
        ("Then we", "Then , we", "Then we left.", "Then, we left."),
        ("cat", "the cat", 'He said "cat is here".', 'He said "the cat is here".'),
        (", and", ". And", "He left, and we sat.", "He left. And we sat."),
        (",", "and", "He left, we sat.", "He left and we sat."),
        ("and", ",", "He left and we sat.", "He left, we sat."),
        ("well known", "well - known", "It is a well known fact.", "It is a well-known fact."),
        ("every day", "everyday", "It is every day life.", "It is everyday life."),
        ("we", "We", "He left.we sat.", "He left. We sat."),
        ("alot", "a lot", "We ate alot.", "We ate a lot."),
        ("saw cat", "saw a cat .", "and then we saw cat", "and then we saw a cat."),
        ("cat", "A cat", "cat is here.", "A cat is here."),
        ("have", "has", "He  have\tit , yes .", "He  has\tit , yes ."),
        ("costs $", "costs about $", "It costs $5.", "It costs about $5."),
        ("said yes", 'said " yes "', "“Well,” he said yes.", "“Well,” he said “yes”."),
    ],
)
def test_spacing(old, new, text, expected):
    assert corrector({old: new}).correct(text) == expected


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("do", "does", "He don’t care.", "He doesn’t care."),
        ("ca", "could", "He can't go.", "He couldn't go."),
        ("could", "can", "He couldn't go.", "He can't go."),
        ("would", "will", "He wouldn't go.", "He won't go."),
        ("n't", "not", "He won't go, and can't.", "He will not go, and cannot."),
        ("n't", "", "He can't hardly see.", "He can hardly see."),
        ("are", "am", "I aren't late.", "I am not late."),
        ("'s", "is", "It's late.", "It is late."),
        ("is", "'s", "It is late.", "It's late."),
        ("dont", "do n't", "It’s late and I dont care.", "It’s late and I don’t care."),
        ("dont", "do n't", "“Late.”\n\nI dont care.", "“Late.”\n\nI don’t care."),
        ("its", "it 's", "I know its late.", "I know it's late."),
        ("it 's", "its", "I like it’s tail.", "I like its tail."),
        ("NASA", "NASA 's", "It is NASA plan.", "It is NASA's plan."),
        ("boys", "boys '", "It’s the boys room.", "It’s the boys’ room."),
        ("I 'm", "I really 'm", "I'm late.", "I'm late."),
    ],
)
def test_contractions(old, new, text, expected):
    assert corrector({old: new}).correct(text) == expected


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("talk about", "talk", "We talk about\r\nit.", "We talk\r\nit."),
        ("talk about", "talk", "We talk\n  about it.", "We talk\n  it."),
        ("have went", "has gone", "He have\nwent home.", "He has\ngone home."),
        ("every day", "everyday", "It is every\nday life.", "It is everyday\nlife."),
        ("saw cat", "saw a cat", "We saw\ncat there.", "We saw\na cat there."),
        ("Then we", "Then , we", "Then\nwe left.", "Then,\nwe left."),
        ("talk about", "talk", "We talk\nabout\nit.", "We talk\nabout\nit."),
    ],
)
def test_line_breaks_survive(old, new, text, expected):
    assert corrector({old: new}).correct(text) == expected


@pytest.mark.parametrize(
    ("old", "new", "text", "expected"),
    [
        ("favrit", "favorite", "It is my favrit colour.", "It is my favourite colour."),
        ("favrit", "favourite", "It is my favrit color.", "It is my favorite color."),
        ("realse", "realize", "We organised it.\n\nI realse.", "We organised it.\n\nI realise."),
        ("realse", "realise", "I realse we organize colour.", "I realize we organize colour."),
        ("centres", "center", "It is a centres.", "It is a centre."),
        ("suprise", "surprise", "We organize a suprise.", "We organize a surprise."),
        ("sise", "size", "We organise by sise.", "We organise by size."),
        ("colour", "color", "I like the colour.", "I like the colour."),
        ("programs", "programmes", "I like the programs.", "I like the programs."),
    ],
)
def test_british_and_american_spelling(old, new, text, expected):
    assert corrector({old: new}).correct(text) == expected


@pytest.mark.parametrize("word", ["iPad", "UNESCO", "3kg", "1,200", "🎉", "%", "(", "Москва"])
def test_locked_words_stay_whatever_the_system_says(word):
    text = f"We have the {word} here."
    assert corrector({word: "thing"}).correct(text) == text


@pytest.mark.parametrize("text", ["WE SAW CAT TODAY.", "Wir haben gestern CAT gesehen."])
def test_capitals_and_other_languages_never_reach_the_system(text):
    assert corrector({"CAT": "the CAT"}).correct(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our summer trip", "Our summer trip"),
        ("Our summer trip\nIt was a long way to the sea, and we were all tired.", None),
        ("Pack:\n- food for the trip\n- maps for the trip\n", None),
        ("we all liked the trip", "we all liked the trip."),
        ("It rained. We liked the trip", "It rained. We liked the trip."),
    ],
)
def test_titles_and_bullets_get_no_full_stop_or_capital(text, expected):
    assert corrector({"trip": "trip .", "food": "Food"}).correct(text) == (expected or text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The boxes in the hall\nare heavy.", 1),
        ("We drove all day to\nLondon.", 1),
        ("Last week my good friend\nAnna came to stay.", 1),
        ("Dear Anna,\nThanks for the long letter that you sent.", 2),
        ("Usage\n=====\nrun it", 2),
        ("I like dogs\nShe likes cats", 2),
    ],
)
def test_a_line_break_ends_a_sentence_only_if_it_is_no_wrap(text, count):
    assert len(next(corrector({}).pipe([text])).sentences) == count


def test_fenced_code_is_left_alone_in_plain_text_too():
    text = "He {0} it.\n```sh\nHe have it.\n\nHe have it.\n```\nHe {0} it."
    assert corrector({"have": "has"}).correct(text.format("have")) == text.format("has")


def test_an_insertion_takes_in_a_word_to_underline():
    edits = corrector({"Then we": "Then , we", "cat": "a cat"}).check("Then we saw cat.")
    assert [(e.original, e.replacement) for e in edits] == [("Then", "Then,"), ("cat", "a cat")]


def test_annotated_text_counts_markup_and_never_edits_it():
    pieces = [Piece("<p>", "\n\n"), Piece("He "), Piece("<b>", ""), Piece("have")]
    pieces += Piece("</b>", ""), Piece(" "), Piece("&cat;", "cat"), Piece(".")
    result = next(corrector({"He have": "He has", "cat": "cats"}).pipe([annotated(pieces)]))
    assert result.corrected == "<p>He <b>has</b> &cat;."
    assert result.sentences == [(3, 24)]


def test_tokenized_text_keeps_its_tokens_apart():
    fixer = corrector({"do": "does", "Then he": "Then , he", "about": "", "go": "go ."})
    sentences = [["Then", "he", "do", "n't", "go"], [], ["about", "it", ".", "It", "is", "about"]]
    expected = ["Then , he does n't go .", "", "it . It is"]
    assert fixer.correct_tokens(sentences) == [line.split() for line in expected]


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("Grafana", "Granada", "We plot it in Grafana today."),
        ("numpy", "Numpy", "numpy holds the arrays."),
    ],
)
def test_a_name_changes_only_if_the_system_is_sure(old, new, text):
    assert corrector({old: new}, confidence=0.5).correct(text) == text
    assert corrector({old: new}, confidence=0.9).correct(text) == text.replace(old, new)


def test_common_words_and_first_words_are_not_taken_for_names():
    fixer = corrector({"Becuase": "Because", "Tennis": "tennis", "we": "We"}, confidence=0.5)
    text = "Becuase of Tennis, I left. we met later."
    assert fixer.correct(text) == "Because of tennis, I left. We met later."


@pytest.mark.parametrize("table", [{"it": "it ."}, {"😀": "😀 ."}])
def test_an_emoji_needs_no_full_stop(table):
    assert corrector(table).check("That was fun. We all loved it 😀") == []


def test_two_opaque_spans_are_never_mixed_up():
    class Rewriter:
        def check(self, sentences, min_confidence=None):
            return [[TokenEdit(1, 4, (OPAQUE, "or", OPAQUE))]]

    text = "Open a.txt and b.txt with the editor."
    assert Corrector(Rewriter(), settings=Settings()).correct(text) == text


def test_an_edit_before_an_emoji_loses_only_its_full_stop():
    assert corrector({"cat": "cats ."}).correct("we have two cat 🎉") == "we have two cats 🎉"


@pytest.mark.parametrize(("old", "new"), [("Tusday", "Tuesday"), ("Italain", "Italian")])
def test_days_and_nationalities_are_respelt_like_any_word(old, new):
    text = "We have the {} class."
    assert corrector({old: new}, confidence=0.5).correct(text.format(old)) == text.format(new)


@pytest.mark.parametrize("text", ["They\n{}\there.", "They\xa0{}\r\nhere.", "They\n{}  here."])
def test_a_tab_or_wide_space_survives_beside_a_line_break(text):
    assert corrector({"is": "are"}).correct(text.format("is")) == text.format("are")
