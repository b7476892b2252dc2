"""Cuts words into the subword pieces that the encoder reads.

The vocabulary is RoBERTa's byte pairs, held as a SentencePiece model. TF Serving links that same
library, so a SavedModel cuts words exactly as Python does, and keeps no cache of them.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from sentencepiece import SentencePieceProcessor

FILE_NAME = "pieces.model"
START, PAD, END, UNKNOWN = range(4)
SPECIAL_PIECES = ("<s>", "<pad>", "</s>", "<unk>")
WINDOW = 128
MAX_WORD_BYTES = 40
MAX_WORD_PIECES = 8
# Tokens that follow a word with no space between, as they did in the encoder's pretraining.
ATTACHED = r"[.,;:!?%)\]]+|'(s|re|ve|ll|d|m)|n't"

_PRINTABLE = {*range(33, 127), *range(161, 173), *range(174, 256)}
_UNPRINTABLE = [byte for byte in range(256) if byte not in _PRINTABLE]
# The character that stands for each byte in the vocabulary.
BYTE_CHARACTERS = [chr(b if b in _PRINTABLE else 256 + _UNPRINTABLE.index(b)) for b in range(256)]


class PieceEncoder:
    """Encodes words with the vocabulary in a model folder."""

    def __init__(self, folder: Path) -> None:
        self._model = SentencePieceProcessor(model_proto=(folder / FILE_NAME).read_bytes())
        self.encode_word = lru_cache(maxsize=50_000)(self._encode_word)

    @property
    def vocabulary(self) -> list[str]:
        return list(self._model.id_to_piece(list(range(len(self._model)))))

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Give a sentence's pieces, and where its start marker and each word begin in them."""
        pieces, starts = [START], [0]
        for word in words:
            starts.append(len(pieces))
            pieces += self.encode_word(word)
        pieces.append(END)
        return pieces, starts

    def decode(self, pieces: Sequence[int]) -> str:
        data = bytes(map(BYTE_CHARACTERS.index, self._model.decode(pieces)))
        return data.decode(errors="replace")

    def _encode_word(self, word: str) -> list[int]:
        text = word if re.fullmatch(ATTACHED, word) else f" {word}"
        data = text.encode(errors="replace")[:MAX_WORD_BYTES]
        pieces: list[int] = self._model.encode("".join(BYTE_CHARACTERS[byte] for byte in data))
        return pieces[:MAX_WORD_PIECES]


def write_pieces(folder: Path, vocabulary: Sequence[str], merged: Sequence[str]) -> None:
    """Store a byte-pair vocabulary. `merged` lists what each merge makes, first merge first."""
    from sentencepiece import sentencepiece_model_pb2  # slow, and only training needs it

    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    model.trainer_spec.model_type = model.trainer_spec.BPE
    model.normalizer_spec.add_dummy_prefix = False
    ranks = {piece: rank for rank, piece in enumerate([*BYTE_CHARACTERS, *merged])}
    for piece in vocabulary:
        entry = model.pieces.add(piece=piece, score=-ranks.get(piece, 0))
        if piece not in ranks:
            # No text encodes to these, so a user's "<s>" stays ordinary text.
            entry.type = entry.UNKNOWN if piece == SPECIAL_PIECES[UNKNOWN] else entry.CONTROL
    (folder / FILE_NAME).write_bytes(model.SerializeToString())
