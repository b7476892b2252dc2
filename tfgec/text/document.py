"""A file format is a mask: it picks the prose out of a source, and maps spans back to it."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

SWITCH = re.compile(r"<!--\s{0,9}tfgec[:\s-]{1,9}(off|on)\s{0,9}-->")


class Block(NamedTuple):
    """A paragraph of the prose. A `fragment` is a heading, list item or cell."""

    start: int
    end: int
    fragment: bool = False


class Segment(NamedTuple):
    """The prose from offset `at` on stands for `source[start:end]`, and is editable if `exact`."""

    at: int
    start: int
    end: int
    exact: bool


@dataclass(frozen=True)
class Document:
    """A source, and the prose that a reader sees in it.

    Attributes:
        source: the text that edits refer to, markup included.
        prose: the same without its markup.
        segments: where each stretch of the prose came from, in order.
        blocks: the paragraphs of the prose.
        switches: offsets in the source at which checking goes off, on, off and so on.
        tokenized: each block is one sentence, with its tokens apart by spaces.
    """

    source: str
    prose: str
    segments: list[Segment]
    blocks: list[Block]
    switches: list[int] = field(default_factory=list)
    tokenized: bool = False

    def editable_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Map a span of the prose to the source, unless it takes in markup or is switched off."""
        segment = self._segment(start)
        shift = segment.start - segment.at
        if not segment.exact or end + shift > segment.end:
            return None
        # A parser may have needed a substitute for an odd character, such as NUL.
        if self.source[start + shift : end + shift] != self.prose[start:end]:
            return None
        if bisect_right(self.switches, start + shift) % 2:
            return None
        return start + shift, end + shift

    def is_marked_up(self, start: int, end: int) -> bool:
        """Tell whether a span of the prose is all that stands between two pieces of markup."""
        segment = self._segment(start)
        return end - start == segment.end - segment.start

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Map a span of the prose to the source, with any markup inside it."""
        first, last = self._segment(start), self._segment(end - 1)
        return (
            first.start + start - first.at if first.exact else first.start,
            last.start + end - last.at if last.exact else last.end,
        )

    def _segment(self, offset: int) -> Segment:
        return self.segments[bisect_right(self.segments, offset, key=lambda s: s.at) - 1]


class ProseBuilder:
    """Collects the prose of a source from left to right."""

    def __init__(self) -> None:
        self.length = 0
        self.segments: list[Segment] = []
        self.blocks: list[Block] = []
        self._parts: list[str] = []
        self._block_start = 0

    def add(self, text: str, start: int, end: int, *, exact: bool) -> None:
        """Add `text` for `source[start:end]`. It is `exact` if it is those very characters."""
        if not text:
            return
        last = self.segments[-1] if self.segments else None
        if exact and last and last.exact and last.end == start:
            self.segments[-1] = Segment(last.at, last.start, end, True)
        else:
            self.segments.append(Segment(self.length, start, end, exact))
        self._parts.append(text)
        self.length += len(text)

    def end_block(self, *, fragment: bool) -> None:
        """Make a paragraph of what was added since the last one."""
        if self.length > self._block_start:
            self.blocks.append(Block(self._block_start, self.length, fragment))
            end = self.segments[-1].end
            self.add("\n\n", end, end, exact=False)
            self._block_start = self.length

    @property
    def prose(self) -> str:
        return "".join(self._parts)


def find_switches(comments: Iterable[re.Match[str]]) -> list[int]:
    """Give the offsets of those matches of `SWITCH` that change the state."""
    switches: list[int] = []
    for comment in comments:
        if (comment[1] == "off") == (len(switches) % 2 == 0):
            switches.append(comment.start())
    return switches
