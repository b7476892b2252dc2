import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tfgec.runtime import store
from tfgec.runtime.onnx_predictor import OnnxPredictor

INPUTS = {"pieces": np.arange(4, 4000, 100, np.int32)[None]}
CORRECT_ONE_BY_ONE = """
import os, sys
from tfgec import Corrector
corrector = Corrector()
for _ in range(30):
    corrector.correct("He have a dog.")
"""


def assert_all_equal(answers):
    for answer in answers:
        np.testing.assert_equal(answer, answers[0])


def test_a_lone_caller_and_several_get_the_same_results(fast_folder):
    predictor = OnnxPredictor(fast_folder / store.ONNX)
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(predictor.predict, [INPUTS] * 10))
    assert_all_equal(together + [predictor.predict(INPUTS) for _ in range(30)])


@pytest.mark.parametrize("spoil", [os.remove, lambda path: path.write_bytes(b"another")])
def test_a_predictor_outlives_its_file(fast_folder, tmp_path, spoil):
    path = shutil.copy2(fast_folder / store.ONNX, tmp_path / store.ONNX)
    predictor = OnnxPredictor(path)
    spoil(path)
    assert_all_equal([predictor.predict(INPUTS) for _ in range(30)])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_corrects_and_exits():
    child = "if not os.fork(): sys.exit(print(corrector.correct('She have a cat.')))\n"
    script = CORRECT_ONE_BY_ONE + child + "sys.exit(os.wait()[1])"
    output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60)
    assert output == "She has a cat.\n"


def test_correcting_starts_no_telemetry(tmp_path):
    """ONNX Runtime's uploader would keep a device id and its events in the home folder."""
    plain = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", CORRECT_ONE_BY_ONE], env=plain, check=True)
    assert not list(tmp_path.iterdir())
