import json

import language_tool_python
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.server.lookup.system import slow_sentences
from tfgec import Settings
from tfgec.text.tokens import OPAQUE

TEXT = "He have teh book, and i like it."


def utf16_slice(text, offset, length):
    return text.encode("utf-16-le")[2 * offset : 2 * (offset + length)].decode("utf-16-le")


def marked(text, reply):
    return [utf16_slice(text, m["offset"], m["length"]) for m in reply.json()["matches"]]


def test_language_tool_python_works_unchanged(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with language_tool_python.LanguageTool("en-GB", remote_server=server.url) as tool:
        assert tool.correct("😀 " + TEXT) == "😀 He has the book, and I like it."
        tool.disable_spellchecking()
        assert [match.rule_id for match in tool.check(TEXT)] == ["R_VERB_SVA", "R_ORTH"]


def test_a_match_has_its_sentence_and_rule(server):
    reply = server.check(text="All is well. He have it.").json()
    [match] = reply["matches"]
    assert reply["sentenceRanges"] == [[0, 12], [13, 24]]
    assert match["sentence"] == "He have it."
    assert match["replacements"] == [{"value": "has"}]
    assert match["shortMessage"] == "Subject-verb agreement"
    assert match["rule"]["category"]["id"] == "GRAMMAR"


@settings(max_examples=40)
@given(st.lists(st.text("😀𝒜é\u0301 \r\n&+%", max_size=50), min_size=1, max_size=4))
def test_offsets_count_utf16_units(server, paddings):
    text = "".join(f"{padding}\n\nShe is in teh house.\n\n" for padding in paddings)
    reply = server.check(text=text)
    assert marked(text, reply) == ["teh"] * len(paddings)
    assert {utf16_slice(**match["context"]) for match in reply.json()["matches"]} == {"teh"}


def test_markup_counts_in_offsets_and_is_not_checked(server):
    parts = [
        {"markup": '<p title="😀 teh">'},
        {"text": "He "},
        {"markup": "<b>"},
        {"text": "have"},
        {"markup": "</b></p><p>", "interpretAs": "\n\n"},
        {"text": "It is teh end."},
    ]
    whole = "".join(part.get("text") or part["markup"] for part in parts)
    reply = server.check(data=json.dumps({"annotation": parts}))
    assert marked(whole, reply) == ["have", "teh"]
    assert len(reply.json()["sentenceRanges"]) == 2


def test_the_stand_ins_of_ltex_reach_the_system_as_opaque(server):
    parts = [{"text": "We add "}, {"markup": "$x$", "interpretAs": "Ina0"}, {"text": " slowly."}]
    assert server.check(data=json.dumps({"annotation": parts})).ok
    assert ("We", "add", OPAQUE, "slowly", ".") in slow_sentences


def test_half_an_emoji_keeps_the_offsets(server):
    reply = server.check(data=json.dumps({"text": "\ud83d He have it."}))
    assert reply.json()["matches"][0]["offset"] == 5


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ({"unknown": "x", "level": "picky", "language": "auto"}, ["have", "teh", "i"]),
        ({"disabledRules": "R_VERB_SVA, R:ORTH,OTHERS"}, ["teh"]),
        ({"disabledRules": "MORFOLOGIK_RULE_EN_GB"}, ["have", "i"]),
        ({"disabledCategories": "GRAMMAR,CASING"}, ["teh"]),
        ({"disabledCategories": "GRAMMAR,CASING", "enabledRules": "R_ORTH"}, ["teh", "i"]),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, ["teh"]),
        ({"mode": "textLevelOnly"}, []),
        ({"mode": "allButTextLevelOnly"}, ["have", "teh", "i"]),
    ],
)
def test_a_request_chooses_its_rules(server, form, expected):
    assert marked(TEXT, server.check(text=TEXT, **form)) == expected


def test_the_users_settings_hold(run_server, models):
    with run_server(models, settings=Settings().extended(["teh"], ["VERB"])) as server:
        assert marked(TEXT, server.check(text=TEXT)) == ["i"]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({}, "either"),
        ({"text": "a", "data": "{}"}, "not both"),
        ({"text": "a", "language": ""}, "Missing 'language'"),
        ({"text": "a", "language": "de-DE"}, "not a language code"),
        ({"text": b"caf\xe9"}, "not UTF-8"),
        ({"data": "nonsense"}, "not valid JSON"),
        ({"data": '{"text": 1}'}, "a string 'text'"),
        ({"data": '{"annotation": [{"text": "a", "markup": "b"}]}'}, "An annotation"),
    ],
)
def test_errors_are_plain_text(server, form, cause):
    reply = server.check(**form)
    assert reply.status_code == 400
    assert reply.text.startswith("Error: ")
    assert cause in reply.text


def test_get_works_and_empty_text_is_clean(server):
    assert server.http("GET", "/v2/check?language=en&text=").json()["matches"] == []
    assert server.http("GET", "/v2").ok


def test_an_offer_of_http2_as_java_clients_make_it_is_passed_over(server):
    headers = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert marked(TEXT, server.check(headers, text=TEXT)) == ["have", "teh", "i"]
