"""LanguageTool's HTTP API, under /v2, which editors' plug-ins speak."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tfgec.corrector import Findings
from tfgec.edits import Edit
from tfgec.server import http_requests
from tfgec.server.context import Context
from tfgec.server.languagetool_matches import MatchWriter, category_of, rule_id
from tfgec.server.refusals import Invalid
from tfgec.server.workers import Job
from tfgec.text.prose import Piece, annotated
from tfgec.text.tokens import OPAQUE

Form = Mapping[str, str]

# Every variant gets the same check, which leaves the writer's spelling variant alone.
LANGUAGES = {
    "en": "English",
    "en-AU": "English (Australian)",
    "en-CA": "English (Canadian)",
    "en-GB": "English (GB)",
    "en-NZ": "English (New Zealand)",
    "en-US": "English (US)",
    "en-ZA": "English (South African)",
}
_CODES = {code.lower(): code for code in LANGUAGES}
_MAX_FIELDS = 200
# The made-up names that LTeX gives code and maths, which a model would read as people.
_STAND_IN = re.compile(r"\b(?:Dummy|Ina)\d+\b")
_SURROGATE = re.compile("[\ud800-\udfff]")


def routes(context: Context) -> list[Route]:
    check = http_requests.endpoint(context, "languagetool_check", _check)
    return [
        Route("/v2/check", check, methods=["GET", "POST"]),
        Route("/v2/languages", _languages),
        Route("/v2", http_requests.say_ok),
        Route("/v2/healthcheck", http_requests.say_ok),
    ]


async def _languages(_: Request) -> Response:
    return JSONResponse(
        [{"name": name, "code": "en", "longCode": code} for code, name in LANGUAGES.items()]
    )


async def _check(context: Context, request: Request) -> Response:
    body = await http_requests.read_body(context, request)
    return await http_requests.respond(context, request, body, _check_form(context, request, body))


def _check_form(context: Context, request: Request, body: bytes) -> Job[dict[str, Any]]:
    form = _parse_form(request.scope["query_string"]) | _parse_form(body)
    http_requests.check_key(context, request, form.get("apiKey", ""))
    language = _language(form)
    document = annotated(_pieces(form))
    findings = Findings()
    # The browser add-on asks twice for each text, once with this mode, and shows both answers.
    if form.get("mode") != "textLevelOnly":
        findings = yield from context.catalog.text.version().servable.check(document)

    writer, rules, matches = MatchWriter(document.source), _Rules(form), []
    starts = [start for start, _ in findings.sentences]
    for edit in filter(rules.allow, findings.edits):
        sentence = findings.sentences[max(0, bisect_right(starts, edit.start) - 1)]
        matches.append(writer.match(edit, sentence))
        yield
    return {
        "software": _software(),
        "warnings": {"incompleteResults": False},
        "language": {**language, "detectedLanguage": {**language, "confidence": 1.0, "source": ""}},
        "matches": matches,
        "sentenceRanges": [[*map(writer.offset, span)] for span in findings.sentences],
    }


def _parse_form(encoded: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(encoded.decode(), True, errors="strict", max_num_fields=_MAX_FIELDS))
    except UnicodeDecodeError:
        raise Invalid("The form is not UTF-8.") from None
    except ValueError:
        raise Invalid(f"The form has more than {_MAX_FIELDS} fields. Write & as %26.") from None


def _language(form: Form) -> dict[str, str]:
    asked = form.get("language", "").lower()
    if not asked:
        raise Invalid(
            "Missing 'language' parameter. Send a URL-encoded form with language=en and text=..."
        )
    if asked == "auto":
        preferred = _items(form, "preferredVariants")
        asked = next((code.lower() for code in preferred if code.lower() in _CODES), "en-us")
    if asked not in _CODES:
        known = ", ".join(LANGUAGES)
        raise Invalid(f"'{asked[:20]}' is not a language code known to tfgec. It has: {known}.")
    return {"name": LANGUAGES[_CODES[asked]], "code": _CODES[asked]}


def _pieces(form: Form) -> list[Piece]:
    if ("text" in form) == ("data" in form):
        raise Invalid("Set either the 'text' or the 'data' parameter, and not both.")
    if "text" in form:
        return [Piece(form["text"])]
    match http_requests.parse_object(form["data"], "'data'"):
        case {"annotation": list(parts), **rest} if rest.get("text") is None:
            return [_piece(part) for part in parts]
        case {"text": str(text), **rest} if rest.get("annotation") is None:
            return [Piece(_mend(text))]
    raise Invalid("'data' needs either a string 'text' or a list 'annotation', and not both.")


def _piece(part: object) -> Piece:
    if isinstance(part, dict):
        match part.get("text"), part.get("markup"), part.get("interpretAs"):
            case str(text), None, None:
                return Piece(_mend(text))
            case None, str(markup), str() | None as reading:
                return Piece(_mend(markup), _STAND_IN.sub(OPAQUE, _mend(reading or "")))
    raise Invalid("An annotation has either 'text', or 'markup' with an optional 'interpretAs'.")


def _mend(text: str) -> str:
    """Replace the half of an emoji that a client cut in two, which keeps every offset."""
    return _SURROGATE.sub("\ufffd", text)


def _items(form: Form, name: str) -> list[str]:
    return [item.strip() for item in form.get(name, "").split(",") if item.strip()]


class _Rules:
    """The rules and categories that a request turns on and off."""

    def __init__(self, form: Form) -> None:
        self._enabled = {*map(rule_id, _items(form, "enabledRules"))}
        self._disabled = {*map(rule_id, _items(form, "disabledRules"))}
        self._enabled_categories = set(_items(form, "enabledCategories"))
        self._disabled_categories = set(_items(form, "disabledCategories"))
        self._only = form.get("enabledOnly", "").lower() in {"true", "yes"}

    def allow(self, edit: Edit) -> bool:
        rule, category = rule_id(edit.type), category_of(edit).id
        if rule in self._enabled or rule in self._disabled:
            return rule in self._enabled
        if category in self._disabled_categories:
            return False
        return category in self._enabled_categories or not self._only


@cache
def _software() -> dict[str, object]:
    return {
        "name": "tfgec",
        "version": metadata.version("tfgec"),
        "buildDate": "",
        "apiVersion": 1,
        "premium": False,
        "status": "",
    }
