"""Writes edits into a Word file as tracked changes, each with its explanation as a comment."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, pairwise

from lxml import etree
from rapidfuzz.distance import Postfix, Prefix

from tfgec.edits import Edit
from tfgec.text.word.package import Element, W
from tfgec.text.word.reading import Run, WordFile

AUTHOR = "tfgec"
_NOTES = (f"{W}footnote", f"{W}endnote")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def track_changes(file: WordFile, edits: Sequence[Edit]) -> bytes:
    """Give the file with the edits tracked. This uses `file` up."""
    package = file.package
    comments = package.related("comments")
    if comments is None:
        comments = package.add("comments")
    parts = package.part(package.main), *map(package.related, ("footnotes", "endnotes")), comments
    writer = _Writer(_unused_ids([part for part in parts if part is not None]))
    changes = [_narrow(edit) for edit in edits]
    cuts = {offset for edit in edits for offset in (edit.start, edit.end)}
    cuts.update(offset for start, end, _ in changes for offset in (start, end))
    runs = _split_texts(file.runs, sorted(cuts))
    references = package.part(package.main).iter(*(f"{note}Reference" for note in _NOTES))
    marks = {(mark.tag, mark.get(f"{W}id")): mark for mark in references}
    starts = [run.start for run in runs]

    def between(start: int, end: int) -> list[Element]:
        chosen = runs[bisect_left(starts, start) : bisect_left(starts, end)]
        return [writer.own_run(run.element) for run in chosen]

    for edit, (start, end, new) in zip(edits, changes, strict=True):
        covered = between(edit.start, edit.end)
        note = next(covered[0].iterancestors(*_NOTES), None)
        if note is None:
            comments.append(writer.comment(covered[0], covered[-1], edit.message))
        elif (mark := marks.get((f"{note.tag!s}Reference", note.get(f"{W}id")))) is not None:
            # LibreOffice cannot open a file with a comment in a note, so it goes on the mark.
            anchor = writer.own_run(mark)
            comments.append(writer.comment(anchor, anchor, f"In this note: {edit.message}"))
        removed, leading = between(start, end), between(edit.start, end)
        if new and leading:
            model = removed[0] if removed else leading[-1]
            _outermost(leading[-1]).addnext(writer.insertion(model, new))
        elif new:
            _outermost(covered[0]).addprevious(writer.insertion(covered[0], new))
        for run in removed:
            writer.delete(run)
    return package.save()


def _narrow(edit: Edit) -> tuple[int, int, str]:
    """Leave out the words at either end that the edit only holds on to."""
    old, new = (re.findall(r"[^\s.,;:!?\"“”]+|.", s) for s in (edit.original, edit.replacement))
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    start = edit.start + len("".join(old[:head]))
    end = edit.start + len("".join(old[: len(old) - tail]))
    return start, end, "".join(new[head : len(new) - tail])


def _unused_ids(parts: Sequence[Element]) -> Iterator[str]:
    ids = (element.get(f"{W}id", "") for part in parts for element in part.iter(f"{W}*"))
    used = set(ids)
    return (str(number) for number in count(1) if str(number) not in used)


def _split_texts(runs: Sequence[Run], cuts: Sequence[int]) -> list[Run]:
    """Cut each `w:t` at the given offsets."""
    pieces = []
    for start, element in runs:
        text = element.text or ""
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, start + len(text))]
        if not inside:
            pieces.append(Run(start, element))
            continue
        for left, right in pairwise([start, *inside, start + len(text)]):
            pieces.append(Run(left, _text(text[left - start : right - start])))
            element.addprevious(pieces[-1].element)
        _parent(element).remove(element)
    return pieces


class _Writer:
    """Makes the elements of tracked changes, each with an id of its own."""

    def __init__(self, ids: Iterator[str]) -> None:
        self._ids = ids
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def own_run(self, text: Element) -> Element:
        """Give a `w:t` a run to itself, and an earlier insertion around it one too."""
        run = _parent(text)
        contents = [child for child in run if child.tag != f"{W}rPr"]
        for child in reversed(contents[1:]):
            run.addnext(self._run_like(run, child))
        earlier = _parent(run)
        for child in reversed(earlier[1:] if earlier.tag == f"{W}ins" else []):
            twin = etree.Element(earlier.tag, {**earlier.attrib, f"{W}id": next(self._ids)})
            earlier.addnext(twin)
            twin.append(child)
        return _parent(text)

    def insertion(self, model: Element, text: str) -> Element:
        change = self._signed("ins")
        change.append(self._run_like(model, _text(text)))
        for earlier_change in change.findall(f"{W}r/{W}rPr/{W}rPrChange"):
            _parent(earlier_change).remove(earlier_change)
        return change

    def delete(self, run: Element) -> None:
        change = self._signed("del")
        run.addprevious(change)
        change.append(run)
        for text in run.iterfind(f"{W}t"):
            text.tag = f"{W}delText"

    def comment(self, first: Element, last: Element, message: str) -> Element:
        """Mark the runs from `first` to `last`, and give the comment that belongs to the mark."""
        comment = self._signed("comment")
        paragraph = etree.SubElement(comment, f"{W}p")
        etree.SubElement(etree.SubElement(paragraph, f"{W}r"), f"{W}annotationRef")
        etree.SubElement(paragraph, f"{W}r").append(_text(message))
        link = {f"{W}id": comment.attrib[f"{W}id"]}
        reference = etree.Element(f"{W}r")
        etree.SubElement(reference, f"{W}commentReference", link)
        _outermost(first).addprevious(etree.Element(f"{W}commentRangeStart", link))
        _outermost(last).addnext(reference)
        reference.addprevious(etree.Element(f"{W}commentRangeEnd", link))
        return comment

    def _signed(self, name: str) -> Element:
        signature = {f"{W}id": next(self._ids), f"{W}author": AUTHOR, f"{W}date": self._date}
        return etree.Element(W + name, signature)

    def _run_like(self, model: Element, content: Element) -> Element:
        run = etree.Element(f"{W}r", dict(model.attrib))
        # Properties come first, and looking further would be slow in a run of many pieces.
        if model[0].tag == f"{W}rPr":
            run.append(deepcopy(model[0]))
            for earlier_change in run[0].iterfind(f"{W}rPrChange"):
                earlier_change.set(f"{W}id", next(self._ids))
        run.append(content)
        return run


def _text(text: str) -> Element:
    element = etree.Element(f"{W}t", {_SPACE: "preserve"})
    element.text = text
    return element


def _outermost(run: Element) -> Element:
    """Our marks go beside an earlier insertion, as inside it they would count as its author's."""
    return _parent(run) if _parent(run).tag == f"{W}ins" else run


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent
