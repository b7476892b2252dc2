"""Plain text, alone or with holes in it, as a document."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tfgec.text.document import SWITCH, Block, Document, ProseBuilder, Segment, find_switches
from tfgec.text.language import FUNCTION_WORDS

_LINE = re.compile(r"([^\r\n\f\v\x85\u2028\u2029]*)(\r\n|.|\Z)", re.DOTALL)
_MARKER = re.compile(r"\s*(?:[-*+•◦‣▪–]|#{1,6}|>[> ]{0,9}|\(?(?:\d{1,3}|[a-z])[.)])\s+")
_RULE = re.compile(r"[\s=~*_#+|-]*|\s*<!--.*-->\s*")
_FENCE = re.compile(r"\s*```+[^`]*")
# Three angles and a space are Python's prompt, not mail that was quoted three times.
_QUOTED = re.compile(r"(?!>>> )(?:> ?)*")
_PROMPT = re.compile(r"\s*(?:\$ [a-z./]|>>> )")
# In reStructuredText, all that is indented under one of these lines is code or options.
_DIRECTIVE = re.compile(r"\s*\.\. \S")
_LITERAL = "::"
_COLUMN_GAP = re.compile(r"\S(?: ?\t|   | \| )\s*\S")
_LONGEST_LABEL = 5
# Nobody wraps text wider than this, so a longer line is a whole paragraph.
_WIDEST_WRAP = 130


class Piece(NamedTuple):
    """Prose or, if it has an `interpret_as`, markup that reads as that text."""

    text: str
    interpret_as: str | None = None


def plain(text: str) -> Document:
    """Read plain text, whose paragraphs may be hard-wrapped."""
    return annotated(_unquoted(text) if ">" in text else [Piece(text)])


def tokenized(text: str) -> Document:
    """Read a sentence a line, with tokens apart by spaces, as the benchmarks have it."""
    blocks = [Block(*line.span()) for line in re.finditer(r"[^\r\n]+", text)]
    return Document(text, text, [Segment(0, 0, len(text), True)], blocks, tokenized=True)


def annotated(pieces: Iterable[Piece]) -> Document:
    """Read prose with markup in it. Offsets count all the pieces, and no edit touches markup."""
    builder = ProseBuilder()
    parts = []
    position = 0
    for text, reading in pieces:
        end = position + len(text)
        builder.add(text if reading is None else reading, position, end, exact=reading is None)
        parts.append(text)
        position = end
    source, prose = "".join(parts), builder.prose
    blocks = [block for lines in _runs_of_lines(prose) for block in _paragraphs(lines)]
    return Document(source, prose, builder.segments, blocks, find_switches(SWITCH.finditer(source)))


def _unquoted(text: str) -> Iterator[Piece]:
    """Make markup of the angles that quote mail, so that a quoted sentence is read whole."""
    depth = 0
    for line in _LINE.finditer(text):
        quoted = _QUOTED.match(line[0])
        angles = quoted[0] if quoted else ""
        yield Piece(angles, "" if angles.count(">") == depth else "\n\n")
        yield Piece(line[0][len(angles) :])
        depth = angles.count(">")


def _runs_of_lines(text: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    fenced = False
    margin = None  # Lines indented further than this are code.
    for line in _LINE.finditer(text):
        fence = bool(_FENCE.fullmatch(line[1]))
        fenced ^= fence
        indent = len(line[1]) - len(line[1].lstrip())
        literal = margin is not None and indent > margin
        directive = _DIRECTIVE.match(line[1])
        if line[1].strip() and not literal:
            margin = indent if directive or line[1].endswith(_LITERAL) else None
        code = fence or fenced or literal or directive or _PROMPT.match(line[1])
        blank = code or _RULE.fullmatch(line[1])
        if not blank:
            run.append(line)
        if run and (blank or line[2] in "\f\u2029"):
            yield run
            run = []


def _paragraphs(lines: list[re.Match[str]]) -> Iterator[Block]:
    width = max(len(line[1]) for line in lines)
    listed = _is_table([line[1] for line in lines]) or _is_list([line[1] for line in lines])
    block = None
    previous = ""
    for line in lines:
        marker = _MARKER.match(line[1])
        if block and not (listed or marker) and _is_wrapped(previous, line[1], width):
            block = Block(block.start, line.end(1), block.fragment)
        else:
            if block:
                yield block
            start = line.start() + (marker.end() if marker else 0)
            block = Block(start, line.end(1), fragment=listed or bool(marker))
        previous = line[1]
    if block:
        yield block


def _is_table(lines: list[str]) -> bool:
    """Every row of a table has a tab, a wide space or a bar between its cells."""
    one_sentence = lines[-1].rstrip()[-1] in ".!?" and not any("." in line for line in lines[:-1])
    return len(lines) > 1 and not one_sentence and all(map(_COLUMN_GAP.search, lines))


def _is_list(lines: list[str]) -> bool:
    """A signature, an address or a list with no bullets has only short, unfinished lines."""
    if len(lines) < (2 if lines[-1].lstrip()[0].isupper() else 3):
        return False
    return all(
        len(words) <= _LONGEST_LABEL
        and words[-1] not in FUNCTION_WORDS
        and words[-1][-1] not in ".!?"
        for words in (line.split(None, _LONGEST_LABEL) for line in lines)
    )


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Tell a line that ran out of room from a title, a greeting or a sentence on its own line."""
    last, first = line.rsplit(None, 1)[-1], following.split(None, 1)[0]
    if line.startswith("#"):
        return False
    if not first[0].isupper() or last in FUNCTION_WORDS:
        return True
    if first != "I" and first.lower() in FUNCTION_WORDS:
        return False
    return len(line) <= _WIDEST_WRAP and len(line) + len(first) >= 0.7 * width
