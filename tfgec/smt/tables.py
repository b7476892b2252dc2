"""The files of an `smt` model folder, and the decoder that they make."""

from collections.abc import Mapping
from pathlib import Path

from tfgec.english.lexicon import Lexicon
from tfgec.smt.decoder import Beam, Decoder
from tfgec.smt.fluency import LanguageModels
from tfgec.smt.language_model import open_arpa
from tfgec.smt.moses import read_table
from tfgec.smt.options import PhraseTable
from tfgec.smt.word_classes import WordClasses

PHRASES = "phrase-table.gz"
LEARNER, NATIVE, CLASSES = "learner.arpa.bz2", "native.arpa.bz2", "classes.arpa.bz2"
DECODER_WEIGHTS, RERANKER_WEIGHTS = "decoder.json", "reranker.json"


class Tables:
    """A folder's phrase table and language models, ready for a decoder with any weights."""

    def __init__(self, folder: Path, beam: Beam) -> None:
        self.lexicon = Lexicon.load(folder)
        self._phrases = PhraseTable(read_table(folder / PHRASES), self.lexicon)
        models = [open_arpa(folder / name) for name in (LEARNER, NATIVE, CLASSES)]
        self.classes = WordClasses(self.lexicon)
        self._models = LanguageModels(models, self.classes)
        self._beam = beam

    def decoder(self, weights: Mapping[str, float]) -> Decoder:
        return Decoder(self._phrases, self._models, weights, self._beam)
