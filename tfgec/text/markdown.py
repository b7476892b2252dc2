"""Markdown as a document, read by pulldown-cmark, which gives the source range of every event."""

import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from tfgec.errors import TfgecError
from tfgec.text.document import SWITCH, Document, ProseBuilder, find_switches
from tfgec.text.tokens import OPAQUE

MAX_NESTING = 100

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
# The parser's own option would also take any two rules further down for front matter.
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?!\s*\n).*?^(?:\1|\.\.\.)[ \t]*\r?$)?", re.DOTALL | re.M
)
# The openers of admonitions and templates in MkDocs, Docusaurus, MyST and Jekyll, and MDX's code.
_DIRECTIVE = re.compile(
    r"""(?:!!!|\?\?\?\+? |:::|\{%|=== "|import .{1,200} from ['"]|export (?:const|default) ).*"""
)
_LATEX = re.compile(r"\\\(.{1,500}?\\\)|\\\[\s.{1,500}?\s\\\]", re.DOTALL)
_CODE_ELEMENT = re.compile(r"<(code|kbd|samp|tt|var|math|script|style)\b.{0,500}?</\1>", re.DOTALL)
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_FRAGMENTS = frozenset({"Heading", "Item", "TableCell", "FootnoteDefinition"})
# A sentence may run into one of these, or out of it.
_INTERRUPTIONS = frozenset({"CodeBlock", "List", "Table"})


def markdown(text: str) -> Document:
    """Read CommonMark with GitHub's tables and footnotes, maths and front matter."""
    # Each substitute is one character, so that offsets hold.
    readable = re.sub(r"[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r(?!\n)", "\n", text))
    reader = _Reader(readable)
    for kind, value, start, end in _events(readable):
        reader.read(kind, value, start, end)
    builder = reader.builder
    switches = find_switches(reader.comments)
    return Document(text, builder.prose, builder.segments, builder.blocks, switches)


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Give each event's kind, value and range in code points. A container's end is not given."""
    front_matter = _FRONT_MATTER.match(text)
    position = front_matter.end() if front_matter else 0
    body = text[position:]
    data = body.encode()
    byte = 0
    for event, span in pyromark.events_with_range(body, options=_OPTIONS):
        kind, value = _unwrap(event)
        start = span["end"] if kind == "End" else span["start"]
        if start >= byte:
            position += len(data[byte:start].decode())
        else:
            position -= len(data[start:byte].decode())
        byte = start
        length = 0 if kind in {"Start", "End"} else len(data[start : span["end"]].decode())
        yield kind, value, position, position + length


def _unwrap(variant: Any) -> tuple[str, Any]:
    """The parser gives each variant of an enum as a name, or as a dict of one name."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


class _Reader:
    """Turns events into prose, keeping track of the containers that are open."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.builder = ProseBuilder()
        self.comments: list[re.Match[str]] = []
        self._open: list[tuple[str, str]] = []  # Each container, and how its text is treated.
        self._skip_until = 0
        self._last_block = ""
        self._interrupted = False

    def read(self, kind: str, value: Any, start: int, end: int) -> None:
        if kind == "Start":
            self._start(*_unwrap(value), start)
        elif kind == "End":
            name = self._open[-1][0]
            if name not in _INLINE:
                self._end_block()
                self._last_block, self._interrupted = name, name in _INTERRUPTIONS
            self._open.pop()
        elif kind in {"Html", "InlineHtml"}:
            self.comments += SWITCH.finditer(self.text, start, end)
        if self._mode == "hidden" or start < self._skip_until:
            return
        if kind == "Text":
            self._text(value, start, end)
        elif kind == "SoftBreak":
            self.builder.add(self.text[start:end], start, end, exact=True)
        elif kind == "HardBreak" or (kind == "InlineHtml" and value.lower().startswith("<br")):
            self.builder.add("\n", start, end, exact=False)
        elif kind in {"Code", "InlineMath", "DisplayMath"}:
            self._opaque(start, end)
        elif kind == "InlineHtml" and (element := _CODE_ELEMENT.match(self.text, start)):
            self._opaque(start, element.end())

    @property
    def _mode(self) -> str:
        return self._open[-1][1] if self._open else "editable"

    def _start(self, name: str, details: Any, start: int) -> None:
        if len(self._open) == MAX_NESTING:
            raise TfgecError(f"the Markdown is nested more than {MAX_NESTING} deep")
        mode = self._mode
        link = _unwrap(details["link_type"])[0] if name == "Link" else ""
        if name not in _INLINE:
            self._end_block()
        if name in _INTERRUPTIONS and self._last_block == "Paragraph" and self.builder.blocks:
            self.builder.blocks[-1] = self.builder.blocks[-1]._replace(fragment=True)
        if mode == "hidden" or name in {"CodeBlock", "HtmlBlock", "Strikethrough"}:
            mode = "hidden"
        elif name == "Image" or link in {"Autolink", "Email", "WikiLink"}:
            self.builder.add(OPAQUE, start, start + 1, exact=False)
            mode = "hidden"
        elif link in {"Shortcut", "Collapsed"}:
            mode = "fixed"  # The text of such a link is also the name of its target.
        self._open.append((name, mode))

    def _end_block(self) -> None:
        inside = any(name in _FRAGMENTS for name, _ in self._open[-2:])
        self.builder.end_block(fragment=inside or self._interrupted)

    def _text(self, value: str, start: int, end: int) -> None:
        before = self.text[start - 1 : start]
        if before in {"", "\n"} and (directive := _DIRECTIVE.match(self.text, start)):
            self._end_block()
            self._skip_until = directive.end()
            return
        if before == "\\":
            if formula := _LATEX.match(self.text, start - 1):
                self._opaque(start, formula.end())
                return
            # An edit to an escaped character would leave its backslash behind.
            self.builder.add(value[:1], start, start + 1, exact=False)
            value, start = value[1:], start + 1
        exact = self._mode == "editable" and value == self.text[start:end]
        self.builder.add(value, start, end, exact=exact)

    def _opaque(self, start: int, end: int) -> None:
        self.builder.add(OPAQUE, start, end, exact=False)
        self._skip_until = end
