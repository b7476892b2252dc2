"""Where a tagger's time goes on one core: in its network, and outside it.

python benchmarks/encoder.py PROSE_FILE [--system NAME|DIR]
"""

import argparse
import os
import time
from pathlib import Path

from texts import read_sentences

from tfgec import Corrector, Settings
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.systems import onnx_predictor
from tfgec.tagger.system import TaggerSystem
from tfgec.tagger.tags import Tags


class Metered:
    """Counts a network's seconds, and the multiplications and additions of its int8 products."""

    def __init__(self, folder: Path) -> None:
        self._predictor = onnx_predictor(folder)
        sizes, tags = store.read_manifest(folder).settings, Tags.load(folder)
        block = 4 * sizes["width"] + 2 * sizes["inner"]
        columns = sizes["layers"] * block + len(tags.operations) + len(tags.insertions)
        self.operations_a_piece = 2 * sizes["width"] * columns
        self.pieces, self.seconds = 0, 0.0

    def predict(self, inputs: Arrays) -> Arrays:
        began = time.thread_time()
        outputs = self._predictor.predict(inputs)
        self.seconds += time.thread_time() - began
        self.pieces += inputs["pieces"].size
        return outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("prose", type=Path, help="a paragraph or a sentence a line")
    parser.add_argument("--system", default="fast", help="a tagger; any screen is left out")
    parser.add_argument("--sentences", type=int, default=2000)
    args = parser.parse_args()
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    folder = store.find_model(args.system)
    network = Metered(folder)
    corrector = Corrector(TaggerSystem(folder, network), settings=Settings())
    corrector.correct("Their childs has recieved a apple.")
    text = "\n\n".join(read_sentences(args.prose)[: args.sentences])
    network.pieces, network.seconds, began = 0, 0.0, time.process_time()
    corrector.correct(text)
    outside = 1 - network.seconds / (time.process_time() - began)
    rate = network.pieces * network.operations_a_piece / network.seconds / 1e9
    print(f"{network.pieces / len(text.split()):.2f} pieces read for a word")
    print(f"{rate:.0f} GOP/s in the network, and {outside:.0%} of the time outside it")


if __name__ == "__main__":
    main()
