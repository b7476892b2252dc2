"""`--model smt`: builds the tables, then tunes the decoder and the reranker."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, ClassVar

from pydantic import NonNegativeInt, PositiveInt

from tfgec.edits import Words
from tfgec.smt import data as corpus
from tfgec.smt import moses, rerank, tables, tuning
from tfgec.smt.decoder import FEATURES, Beam
from tfgec.smt.kneser_ney import estimate
from tfgec.smt.language_model import copy_arpa, write_arpa
from tfgec.smt.phrases import build_table
from tfgec.smt.word_classes import WordClasses
from tfgec.training.recipe import Procedure

_ORDER = 5
_MIN_NATIVE = 4, 2, 2, 2, 2
# One decimal place is finer than a count can tell, and halves the space that the scores take.
_DIGITS = 1


@dataclass(frozen=True, kw_only=True)
class SmtRecipe(Procedure):
    """The settings of a phrase-based system.

    Attributes:
        longest: the most words on either side of a phrase pair.
        min_writers: keep a phrase pair or an n-gram of learners only if this many have it.
        lexicon: the system or folder whose lexicon gives word classes and inflections.
        vocabulary_size: how many of its words get entries from the templates of their classes.
        prose: files of native prose. Without any, the shipped sample.
        native_ngrams, class_ngrams: the most n-grams in those language models, or 0 for all.
        phrase_table, learner_model, native_model: Moses and ARPA files to use, not build.
        tune: the gold to tune on. Without any, `tuning_size` pairs held out of the data.
        rounds: how many times tuning decodes it.
        hypotheses: the length of an n-best list.
        rerankers: released networks or run folders, at most one of nnglm, nnjm and treeconv each.
        sample_size: the most sentences taken from the shipped sample.
    """

    configs: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "tiny": {
            "sample_size": 400,
            "lexicon": "",
            "tuning_size": 20,
            "rounds": 1,
            "hypotheses": 5,
        },
        "release": {
            "rounds": 3,
            "hypotheses": 20,
            "beam": {"size": 5, "margin": 5.0, "option_margin": 6.0},
            "native_ngrams": 2_800_000,
            "class_ngrams": 700_000,
        },
    }
    more_data: ClassVar[str] = "--config release --data wi fce --set tune=GOLD.m2"

    seed: NonNegativeInt = 0
    longest: PositiveInt = 4
    min_writers: PositiveInt = 3
    lexicon: str = "fast"
    vocabulary_size: NonNegativeInt = 15_000
    prose: tuple[str, ...] = ()
    native_ngrams: NonNegativeInt = 0
    class_ngrams: NonNegativeInt = 0
    phrase_table: str = ""
    learner_model: str = ""
    native_model: str = ""
    tune: str = ""
    tuning_size: PositiveInt = 1500
    rounds: PositiveInt = 4
    hypotheses: PositiveInt = 30
    beam: Beam = Beam()  # noqa: RUF009
    rerankers: tuple[str, ...] = ()
    sample_size: PositiveInt = 20_000

    def train(self, data: Sequence[str], folder: Path) -> None:
        # Whatever can be refused is opened before the long steps.
        reranker = rerank.Reranker(self.rerankers)
        writers = corpus.read_writers(data, self.sample_size, self.seed)
        writers, held_out = (writers, []) if self.tune else corpus.hold_out(writers)
        held_out = held_out[: self.tuning_size]
        gold = tuning.read_gold(self.tune) if self.tune else tuning.gold_from(held_out)
        classes = WordClasses(corpus.provide_lexicon(self.lexicon, folder))
        builder = _Builder(self, folder, writers, {target for _, target in held_out}, classes)
        tuner = tuning.Tuner(gold, seed=self.seed)
        stages: dict[str, Callable[[Path], None]] = {
            tables.PHRASES: builder.phrase_table,
            tables.LEARNER: builder.learner_model,
            tables.NATIVE: builder.native_model,
            tables.CLASSES: builder.class_model,
            tables.DECODER_WEIGHTS: lambda path: builder.decoder_weights(path, tuner),
            tables.RERANKER_WEIGHTS: lambda path: builder.reranker_weights(path, tuner, reranker),
        }
        given = {tables.LEARNER: self.learner_model, tables.NATIVE: self.native_model}
        for name, make in sorted(stages.items(), key=lambda stage: not given.get(stage[0])):
            if not (folder / name).exists():
                print(f"Making {name}", file=sys.stderr)
                make(folder / name)


@dataclass
class _Builder:
    """Makes each file of a model folder, whole or not at all."""

    recipe: SmtRecipe
    folder: Path
    writers: list[corpus.Writer]
    held_out: set[Words]
    classes: WordClasses

    def phrase_table(self, path: Path) -> None:
        recipe, lexicon = self.recipe, self.classes.lexicon
        if recipe.phrase_table:
            entries = moses.read_table(Path(recipe.phrase_table))
        else:
            words = [word for word in lexicon.counts if lexicon.forms(word)]
            words.sort(key=lambda word: (lexicon.is_name(word), -lexicon.counts[word]))
            words = words[: recipe.vocabulary_size]
            entries = build_table(
                self.writers, self.classes, words, recipe.longest, recipe.min_writers
            )
        moses.write_table(path, entries)

    def learner_model(self, path: Path) -> None:
        if self.recipe.learner_model:
            return copy_arpa(Path(self.recipe.learner_model), path)
        texts = _mapped(self._corrected(), self.classes.masked)
        write_arpa(path, estimate(texts, [self.recipe.min_writers] * _ORDER, digits=2))

    def native_model(self, path: Path) -> None:
        if self.recipe.native_model:
            return copy_arpa(Path(self.recipe.native_model), path)
        texts = _mapped(self._native(), self.classes.masked)
        write_arpa(path, estimate(texts, _MIN_NATIVE, self.recipe.native_ngrams, _DIGITS))

    def class_model(self, path: Path) -> None:
        texts = _mapped(chain(self._corrected(), self._native()), self.classes.of)
        shared = [self.recipe.min_writers] * _ORDER
        write_arpa(path, estimate(texts, shared, self.recipe.class_ngrams, _DIGITS))

    def decoder_weights(self, path: Path, tuner: tuning.Tuner) -> None:
        weights = tuner.tune_decoder(
            self._tables.decoder, self.recipe.rounds, self.recipe.hypotheses
        )
        rerank.write_weights(path, weights)

    def reranker_weights(self, path: Path, tuner: tuning.Tuner, reranker: rerank.Reranker) -> None:
        tuned = rerank.read_weights(self.folder / tables.DECODER_WEIGHTS, FEATURES)
        decode, size = self._tables.decoder(tuned).decode, self.recipe.hypotheses
        lists = [reranker.annotate(each.words, decode(each, size)) for each in tuner.sentences]
        weights = {rerank.DECODER: 1.0}
        print(f"F0.5 on the tuning set: {tuner.f05(lists, weights):.2f}")
        if reranker.scorers:
            weights = tuner.tune(lists, rerank.first_weights(lists))
            print(f"Reranked: {tuner.f05(lists, weights):.2f}, with {rerank.describe(weights)}")
        rerank.write_weights(path, weights)

    @cached_property
    def _tables(self) -> tables.Tables:
        return tables.Tables(self.folder, self.recipe.beam)

    def _corrected(self) -> Iterator[list[Words]]:
        return ([target for _, target in pairs] for pairs in self.writers)

    def _native(self) -> Iterator[list[Words]]:
        # A run with no data tunes on sentences of the same prose, which must stay unseen.
        limit = None if self.recipe.prose else self.recipe.sample_size
        sentences = islice(corpus.read_prose(self.recipe.prose), limit)
        return ([words] for words in sentences if words not in self.held_out)


def _mapped(texts: Iterable[list[Words]], view: Callable[[str], str]) -> Iterator[list[Words]]:
    return ([tuple(map(view, words)) for words in text] for text in texts)
