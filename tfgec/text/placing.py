"""Turns a sentence's token edits into edits on the characters of its source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Postfix, Prefix

from tfgec.edits import Edit, TokenEdit, apply_token_edits
from tfgec.messages import explain
from tfgec.text.passages import Passage
from tfgec.text.spacing import spell_out, spell_out_tokens
from tfgec.text.tokens import CLITICS, OPAQUE


def place_edits(passage: Passage, token_edits: Sequence[TokenEdit]) -> list[Edit]:
    """Give edits that never overlap and are never empty, leaving out any that would do damage."""
    pending = _merge_entangled(passage, token_edits)
    if not passage.document.tokenized:
        pending = _complete_contractions(passage, pending)
    placed: list[tuple[TokenEdit, Edit]] = []
    for index, token_edit in enumerate(pending):
        following = pending[index + 1].start if index + 1 < len(pending) else -1
        edit = _place(passage, token_edit, placed, following)
        if not edit and placed and token_edit.start - placed[-1][0].end <= 1:
            # The edit before has taken the only word that this one could hold on to.
            token_edit = _merge(passage, placed[-1][0], token_edit)
            if edit := _place(passage, token_edit, placed[:-1], following):
                placed.pop()
        if edit:
            placed.append((token_edit, edit))
    return [edit for _, edit in placed]


def _merge_entangled(passage: Passage, edits: Sequence[TokenEdit]) -> list[TokenEdit]:
    """Merge the edits whose spacing depends on each other."""
    words = passage.sentence.words

    def swaps_words(edit: TokenEdit) -> bool:
        old = words[edit.start : edit.end]
        return bool(old and edit.replacement) and "".join(old + edit.replacement).isalpha()

    groups: list[TokenEdit] = []
    for edit in edits:
        if edit.start == edit.end and passage.is_clitic(edit.start):
            continue
        last = groups[-1] if groups else None
        if last and last.end == edit.start:
            contracts = passage.is_clitic(edit.start) or not CLITICS.isdisjoint(edit.replacement)
            if contracts or not (swaps_words(last) or swaps_words(edit)):
                edit = _merge(passage, groups.pop(), edit)
        groups.append(edit)
    return groups


def _complete_contractions(passage: Passage, edits: Sequence[TokenEdit]) -> list[TokenEdit]:
    """Widen an edit of "do" or "n't" to all of "don't"."""
    words = passage.sentence.words
    whole: list[TokenEdit] = []
    for edit in edits:
        if passage.is_clitic(edit.end):
            edit = replace(edit, end=edit.end + 1, replacement=(*edit.replacement, words[edit.end]))
        if passage.is_clitic(edit.start) or not CLITICS.isdisjoint(edit.replacement[:1]):
            if edit.start == 0 or not (
                words[edit.start - 1][-1].isalnum() or edit.start < edit.end
            ):
                continue
            if whole and whole[-1].end == edit.start:
                edit = _merge(passage, whole.pop(), edit)
            elif (host := words[edit.start - 1]) != OPAQUE:
                edit = replace(edit, start=edit.start - 1, replacement=(host, *edit.replacement))
        whole.append(edit)
    return whole


def _merge(passage: Passage, first: TokenEdit, second: TokenEdit) -> TokenEdit:
    between = passage.sentence.words[first.end : second.start]
    return TokenEdit(
        first.start,
        second.end,
        (*first.replacement, *between, *second.replacement),
        first.type if first.type == second.type else "R:OTHER",
        min(first.confidence, second.confidence),
    )


def _place(
    passage: Passage, edit: TokenEdit, placed: Sequence[tuple[TokenEdit, Edit]], following: int
) -> Edit | None:
    """Find an edit's best span, after those `placed`. The next edit is at token `following`."""
    floor = placed[-1][1].end if placed else 0
    document, tokens = passage.document, passage.tokens
    text = document.prose
    if document.tokenized:
        middle: str | None = spell_out_tokens(tokens, edit)
    else:
        earlier = apply_token_edits(passage.sentence.words[: edit.start], (e for e, _ in placed))
        middle = spell_out(text, tokens, edit, earlier, passage.style)
    if middle is None:
        return None
    left = tokens[edit.start - 1].end if edit.start else tokens[0].start
    right = tokens[edit.end].start if edit.end < len(tokens) else tokens[-1].end
    if middle == text[left:right] or (
        edit.end == len(tokens) and text[right : right + 1].isalnum()
    ):
        return None
    if edit.start == edit.end:
        spans = _insertion_spans(passage, edit, left, right, following)
    else:
        spans = _replacement_spans(passage, edit, left, right, middle)
    for start, end in spans:
        head, tail = text[left:start], text[end:right]
        fits = middle.startswith(head) and middle[len(head) :].endswith(tail)
        span = document.editable_span(start, end) if fits and start < end else None
        new = text[start:left] + middle[len(head) : len(middle) - len(tail)] + text[right:end]
        if span and span[0] >= floor and (new or not document.is_marked_up(start, end)):
            return _describe(passage, edit, span[0], text[start:end], new, middle.strip())
    return None


def _replacement_spans(
    passage: Passage, edit: TokenEdit, left: int, right: int, middle: str
) -> Iterator[tuple[int, int]]:
    start, end = passage.tokens[edit.start].start, passage.tokens[edit.end - 1].end
    yield from ((start, end), (start, right), (left, end), (left, right))
    # With markup inside the word, only the letters that differ can be changed.
    old = passage.document.prose[left:right]
    head = min(Prefix.similarity(old, middle), end - left - 1)
    tail = min(Postfix.similarity(old[head:], middle[head:]), right - left - head - 1)
    yield left + head, right - tail


def _insertion_spans(
    passage: Passage, edit: TokenEdit, left: int, right: int, following: int
) -> Iterator[tuple[int, int]]:
    """An insertion takes in a neighbour, so that an editor has something to underline."""
    tokens, index = passage.tokens, edit.start
    anchors = []
    if index < len(tokens):
        end = tokens[index + passage.is_clitic(index + 1)].end
        anchors.append((index, (left, end), (right, end)))
    if index > 0:
        start = tokens[index - 1 - passage.is_clitic(index - 1)].start
        anchors.append((index - 1, (start, right), (start, left)))
    if not edit.replacement[0][0].isalnum():
        anchors.reverse()
    anchors = [anchor for anchor in anchors if tokens[anchor[0]].word != OPAQUE]
    anchors.sort(key=lambda a: (a[0] in passage.sentence.locked, not tokens[a[0]].word.isalnum()))
    free = [anchor for anchor in anchors if anchor[0] != following]
    # A span that includes the space cannot lie inside emphasis or a link, so those come first.
    yield from (with_space for _, with_space, _ in free)
    yield left, right
    yield from (bare for _, _, bare in (*free, *anchors))


def _describe(
    passage: Passage, edit: TokenEdit, start: int, old: str, new: str, typed: str
) -> Edit:
    if old.strip():
        lead = min(Prefix.similarity(old, new), len(old) - len(old.lstrip()))
        start, old, new = start + lead, old[lead:], new[lead:]
        while old[-1].isspace() and old[-1:] == new[-1:]:
            old, new = old[:-1], new[:-1]
    tokens, text = passage.tokens, passage.document.prose

    def written(first: int, last: int) -> str:
        inside = 0 <= first <= last < len(tokens)
        shown = text[tokens[first].start : tokens[last].end] if inside else ""
        return "" if shown == OPAQUE else shown

    before = written(edit.start - 1 - passage.is_clitic(edit.start - 1), edit.start - 1)
    after = written(edit.end, edit.end + passage.is_clitic(edit.end + 1))
    removed = written(edit.start, edit.end - 1)
    kind = edit.type or f"{'R' if removed and typed else 'U' if removed else 'M'}:OTHER"
    message = explain(kind, removed, typed, before, after)
    return Edit(start, start + len(old), old, new, kind, float(edit.confidence), message)
