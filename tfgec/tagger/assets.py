"""Makes a new run's vocabularies, or carries over those of the tagger that it starts from."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from tfgec.edits import Words
from tfgec.english import lexicon as lexicons
from tfgec.tagger import pretrained
from tfgec.tagger.calibration import Calibration
from tfgec.tagger.pieces import BYTE_CHARACTERS, SPECIAL_PIECES, write_pieces
from tfgec.tagger.system import find_tagger
from tfgec.training.runs import copy_files


def write_new_assets(
    folder: Path, pieces_source: str, lexicon_source: str, prose: Sequence[Sequence[Words]]
) -> None:
    """Write all but the tags. See the settings `pieces` and `lexicon` for the sources."""
    byte_pairs = pretrained.read_byte_pairs(pieces_source) if pieces_source else None
    write_pieces(folder, *(byte_pairs or ([*SPECIAL_PIECES, *BYTE_CHARACTERS], [])))
    Calibration().save(folder)
    if lexicon_source:
        copy_files([find_tagger(lexicon_source) / lexicons.FILE_NAME], folder)
    else:
        from tfgec.english.lexicon_builder import build_lexicon  # it loads spaCy, which is slow

        build_lexicon(chain.from_iterable(prose)).save(folder)
