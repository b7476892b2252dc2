"""The public corrector: text in, edits on its own characters out."""

import copy
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tfgec.edits import Edit, TokenEdit, apply_edits
from tfgec.errors import TfgecError
from tfgec.settings import Settings, check_types, find_settings
from tfgec.system import System
from tfgec.text.document import Document
from tfgec.text.formats import parse
from tfgec.text.locks import is_allowed, without_needless_stop
from tfgec.text.passages import Passage, is_checkable, read_passages
from tfgec.text.placing import place_edits

# Enough for a system to keep every core busy, and little enough to stream.
BATCH_WORDS = 4000


@dataclass(slots=True)
class Findings:
    """The edits of a stretch of text, and the start and end of each sentence in it."""

    edits: list[Edit] = field(default_factory=list)
    sentences: list[tuple[int, int]] = field(default_factory=list)


@dataclass(slots=True)
class Result(Findings):
    """The findings of a whole text."""

    text: str = ""

    @property
    def corrected(self) -> str:
        return apply_edits(self.text, self.edits)


class Corrector:
    """Finds and corrects errors in English text. Several threads may share one.

    Args:
        system: a released system's name, a run folder, or a ready `System`.
        server: `HOST:PORT` of a server that runs the networks, instead of this process.
        min_confidence: the least confidence of an edit, instead of the system's own thresholds.
        settings: words and error types to leave alone. By default, those of the nearest
            `tfgec.toml` or `pyproject.toml`.

    Example:
        >>> Corrector().correct("It depends of the weather.")
        'It depends on the weather.'
    """

    def __init__(
        self,
        system: str | Path | System | None = None,
        server: str | None = None,
        *,
        min_confidence: float | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.min_confidence = _probability(min_confidence)
        self.settings = settings or find_settings(Path.cwd()) or Settings()
        if system is None or isinstance(system, str | Path):
            from tfgec.systems import load_system

            system = load_system(system, server)
        self.system: System = system

    def with_options(
        self,
        *,
        ignore: Iterable[str] = (),
        words: Iterable[str] = (),
        min_confidence: float | None = None,
        settings: Settings | None = None,
    ) -> "Corrector":
        """Make a cheap copy that shares the system, with more types ignored or words allowed."""
        ignore, words = ([each] if isinstance(each, str) else [*each] for each in (ignore, words))
        check_types(ignore, "ignore")
        other = copy.copy(self)
        other.settings = (settings or self.settings).extended(words, ignore)
        if min_confidence is not None:
            other.min_confidence = _probability(min_confidence)
        return other

    def check(self, text: str | Document, format: str = "text") -> list[Edit]:
        """Give a text's edits, in order. They never overlap, and none has an empty span."""
        return next(self.pipe([text], format)).edits

    def correct(self, text: str | Document, format: str = "text") -> str:
        """Give the text with its edits made, and all else as it was."""
        return next(self.pipe([text], format)).corrected

    def correct_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """Correct tokenised sentences, as `tfgec correct --tokenized` does."""
        lines = (" ".join(words) for words in sentences)
        return [result.corrected.split() for result in self.pipe(lines, "tokenized")]

    def pipe(self, texts: Iterable[str | Document], format: str = "text") -> Iterator[Result]:
        """Check many texts in batches, giving a result for each as soon as it is complete."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; for one, use check or correct")
        waiting: deque[Result] = deque()
        batch: list[tuple[Passage, Findings]] = []
        size = 0
        for text in texts:
            document = parse(text, format)
            waiting.append(Result(text=document.source))
            for passage in read_passages(document, self.settings.dictionary):
                batch.append((passage, waiting[-1]))
                size += len(passage.tokens)
                if size >= BATCH_WORDS:
                    self._run(batch)
                    batch, size = [], 0
                    while len(waiting) > 1:
                        yield waiting.popleft()
            if not batch or len(waiting) >= BATCH_WORDS:
                self._run(batch)
                batch, size = [], 0
                while waiting:
                    yield waiting.popleft()
        self._run(batch)
        yield from waiting

    def pieces(
        self, text: str | Document, words: int = BATCH_WORDS, format: str = "text"
    ) -> Iterator[Findings]:
        """Check one text lazily, about `words` at a time. Stop iterating to stop the work."""
        passages = read_passages(parse(text, format), self.settings.dictionary)
        while True:
            findings = Findings()
            batch, size = [], 0
            for passage in passages:
                batch.append((passage, findings))
                size += len(passage.tokens)
                if size >= words:
                    break
            if not batch:
                return
            self._run(batch)
            yield findings

    def _run(self, batch: Sequence[tuple[Passage, Findings]]) -> None:
        for passage, findings in batch:
            start, end = passage.tokens[0].start, passage.tokens[-1].end
            findings.sentences.append(passage.document.source_span(start, end))
        batch = [item for item in batch if is_checkable(item[0].sentence)]
        sentences = [passage.sentence for passage, _ in batch]
        answers = self.system.check(sentences, self.min_confidence) if sentences else []
        for (passage, findings), edits in zip(batch, answers, strict=True):
            if edits:
                findings.edits += place_edits(passage, self._wanted(edits, passage))

    def _wanted(self, edits: Iterable[TokenEdit], passage: Passage) -> list[TokenEdit]:
        sentence = passage.sentence
        edits = (edit for edit in edits if not passage.names.forbid(edit, sentence))
        edits = (without_needless_stop(edit, sentence.words) for edit in edits)
        return [e for e in edits if not self.settings.ignores(e.type) and is_allowed(e, sentence)]


def _probability(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:
        raise TfgecError(f"the minimum confidence must be between 0 and 1, not {value}")
    return value
