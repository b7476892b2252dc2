"""The text of a Word file as it would read with every earlier change accepted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tfgec.text.document import Document, ProseBuilder
from tfgec.text.tokens import OPAQUE
from tfgec.text.word.package import Element, Package, W

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_GONE = frozenset({f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}sdtPr"})
# Word computes these, and would overwrite an edit.
_COMPUTED = frozenset({f"{W}fldSimple", f"{_MATH}oMath", f"{_MATH}oMathPara"})
# A line break is not "\n", so that a line number counts paragraphs.
_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}br": "\u2028",
    f"{W}cr": "\u2028",
    f"{W}noBreakHyphen": "‑",
    f"{W}softHyphen": "\xad",
    f"{W}sym": OPAQUE,
    f"{W}object": OPAQUE,
    f"{W}ruby": OPAQUE,
}
# These show no text, but no edit may reach across them.
_ANCHORS = frozenset({f"{W}footnoteReference", f"{W}endnoteReference", f"{W}drawing", f"{W}pict"})
# Styles and fonts for code. Courier is not one: whole manuscripts are typed in it.
_CODE = re.compile(r"consolas|menlo|monaco|(?<!uni)code|verbatim|preformatted|sourcetext", re.I)
_FRAGMENT_STYLE = re.compile(r"heading|title|caption|list|toc", re.I)


class Run(NamedTuple):
    """A `w:t` element whose text begins at offset `start` of the document's source."""

    start: int
    element: Element


@dataclass(frozen=True)
class WordFile:
    """`document.source` is the file's text, a paragraph a line, with the notes at the end."""

    package: Package
    document: Document
    runs: list[Run]


def read_word(data: bytes) -> WordFile:
    """Read the body, tables, footnotes and endnotes."""
    package = Package(data)
    reader = _Reader()
    for root in package.part(package.main), *map(package.related, ("footnotes", "endnotes")):
        if root is not None:
            reader.read(root)
    builder = reader.builder
    document = Document("".join(reader.source), builder.prose, builder.segments, builder.blocks)
    return WordFile(package, document, reader.runs)


class _Reader:
    def __init__(self) -> None:
        self.builder = ProseBuilder()
        self.source: list[str] = []
        self.runs: list[Run] = []
        self._position = 0
        self._fields = 0
        self._in_opaque = False

    def read(self, element: Element, *, editable: bool = True, fragment: bool = False) -> None:
        tag = element.tag
        if tag in _GONE or element.get(f"{W}type") in {"separator", "continuationSeparator"}:
            return
        if tag in _COMPUTED or (tag == f"{W}sdt" and _is_filled_in(element)):
            self._opaque()
            return
        if tag == f"{W}r":
            self._read_run(element, editable)
            return
        style = _value(element, f"{W}pPr/{W}pStyle") if tag == f"{W}p" else ""
        editable = editable and tag != f"{W}moveTo" and not _CODE.search(style)
        fragment = fragment or tag in {f"{W}tc", f"{W}footnote", f"{W}endnote"}
        for child in element:
            self.read(child, editable=editable, fragment=fragment)
        # A paragraph whose mark is deleted runs on into the next.
        if tag == f"{W}p" and element.find(f"{W}pPr/{W}rPr/{W}del") is None:
            numbered = element.find(f"{W}pPr/{W}numPr") is not None
            self.builder.end_block(
                fragment=fragment or numbered or bool(_FRAGMENT_STYLE.search(style))
            )
            self._add("\n", "")

    def _read_run(self, run: Element, editable: bool) -> None:
        look = _look(run.find(f"{W}rPr"))
        for child in run:
            tag = child.tag
            if tag == f"{W}fldChar":
                step = {"begin": 1, "end": -1}.get(child.get(f"{W}fldCharType", ""), 0)
                self._fields = max(0, self._fields + step)
            elif tag in _ANCHORS or (tag == f"{W}t" and look == "aside"):
                self._add("\u200b", "")
            elif tag == f"{W}t" and (self._fields or look == "code"):
                self._opaque()
            elif tag == f"{W}t" and child.text:
                self.runs.append(Run(self._position, child))
                text = child.text.replace("\n", " ")
                self._add(text, text, exact=editable)
            elif tag in _CHARACTERS:
                self._add(_CHARACTERS[tag], _CHARACTERS[tag])

    def _opaque(self) -> None:
        if not self._in_opaque:
            self._add(OPAQUE, OPAQUE)

    def _add(self, source: str, prose: str, *, exact: bool = False) -> None:
        end = self._position + len(source)
        self.builder.add(prose, self._position, end, exact=exact)
        self.source.append(source)
        self._position = end
        self._in_opaque = source == OPAQUE


def _look(properties: Element | None) -> str:
    """Tell prose from `code`, and from what is `aside` from the sentence: hidden or raised text."""
    if properties is None:
        return "prose"
    raised = _value(properties, f"{W}vertAlign") in {"superscript", "subscript"}
    if raised or _value(properties, f"{W}vanish", default="1") in {"1", "true", "on"}:
        return "aside"
    fonts = properties.find(f"{W}rFonts")
    font = "" if fonts is None else fonts.get(f"{W}ascii", "")
    return "code" if _CODE.search(font + _value(properties, f"{W}rStyle")) else "prose"


def _is_filled_in(control: Element) -> bool:
    marks = ("showingPlcHdr", "dataBinding", "dropDownList", "comboBox", "text", "date", "citation")
    return any(control.find(f"{W}sdtPr/{W}{mark}") is not None for mark in marks)


def _value(element: Element, path: str, default: str = "") -> str:
    found = element.find(path)
    return "" if found is None else found.get(f"{W}val", default)
