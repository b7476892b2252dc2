import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from google.protobuf import text_format
from tensorflow_serving.config import model_server_config_pb2

from tests.training.helpers import contents
from tfgec import systems
from tfgec.cli.main import main
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.systems import load_system
from tfgec.training.export import StoredModel, stored_values
from tfgec.training.publish import publish
from tfgec.training.weights import read_weights

IDS = {"ids": np.arange(150, dtype="int32")[None]}


def logits(folder):
    return StoredModel(folder).network(IDS)["logits"].numpy()


def test_every_product_and_table_is_8_bit_and_close(toy_run):
    graph = onnx.load(toy_run / store.ONNX).graph
    assert not {"MatMul", "Gemm"} & {node.op_type for node in graph.node}
    floats = [each for each in graph.initializer if each.data_type == onnx.TensorProto.FLOAT]
    assert max(np.prod(each.dims) for each in floats) <= 150
    assert load_system(toy_run).predict(IDS)["logits"] == pytest.approx(logits(toy_run), abs=0.05)


@pytest.mark.parametrize(("form", "error"), [("onnx", 0.01), ("int8", 0.005), ("float16", 0.0005)])
def test_a_release_restores_every_weight(toy_run, tmp_path, form, error):
    release = tmp_path / "small/release"
    assert main(["release", str(toy_run), str(release), "--as", form]) == 0
    assert store.read_manifest(release).name == "small"
    full, restored = read_weights(toy_run / store.WEIGHTS), stored_values(release)
    assert restored.keys() == full.keys()
    for path, value in full.items():
        assert restored[path] == pytest.approx(value, abs=error * float(np.abs(value).max()))
    if form == "onnx":
        assert "words/embeddings" not in read_weights(release / store.WEIGHTS)
    assert main(["release", str(toy_run), str(release)]) == 2


def test_exporting_again_does_not_displace_a_published_version(toy_run, tmp_path):
    export = ["export", "--system", str(toy_run), "--out", str(tmp_path)]
    assert main(export) == 0
    assert publish(toy_run / "saved_model", tmp_path) == tmp_path / "toy/2"
    assert main(export) == 0
    assert list(store.versions(tmp_path / "toy")) == [1, 2]

    config = model_server_config_pb2.ModelServerConfig()
    text_format.Parse((tmp_path / "models.config").read_text(), config)
    assert [each.base_path for each in config.model_config_list.config] == ["/models/toy"]
    served = load_system(tmp_path / "toy/1").predict(IDS)["logits"]
    assert served == pytest.approx(logits(toy_run), abs=1e-5)


def test_publishers_that_race_each_get_a_version(toy_run, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(publish, [toy_run / "saved_model"] * 4, [tmp_path] * 4))
    assert sorted(path.name for path in (tmp_path / "toy").iterdir()) == ["1", "2", "3", "4"]


def test_ids_from_another_vocabulary_are_refused(toy_run, tmp_path):
    version = shutil.copytree(toy_run / "saved_model", tmp_path / "1")
    (version / "words.txt").write_text("other words")
    with pytest.raises(TfgecError, match="its files have changed"):
        load_system(version)


@pytest.mark.parametrize("name", [store.WEIGHTS, store.ONNX, store.MANIFEST])
def test_a_damaged_file_is_named(toy_run, tmp_path, capsys, name):
    run = shutil.copytree(toy_run, tmp_path / "run")
    (run / name).write_bytes((run / name).read_bytes()[:99])
    assert main(["export", "--system", str(run), "--out", str(tmp_path / "out")]) == 2
    assert f"{name} is damaged" in capsys.readouterr().err


def test_running_an_onnx_file_loads_no_framework(toy_run):
    program = """
import pathlib, sys, numpy
from tfgec.systems import open_predictor
print(*open_predictor(pathlib.Path(sys.argv[1])).predict({"ids": numpy.ones((1, 2), "int32")}))
assert not {"tensorflow", "keras", "onnx", "spacy"} & sys.modules.keys()
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program, toy_run], text=True) == "logits\n"
    )


def test_weights_alone_are_exported_once_into_the_cache(toy_run, tmp_path, monkeypatch, capsys):
    def run_here(command, **_):
        """A new process would not know the toy."""
        return subprocess.CompletedProcess(command, main(command[command.index("tfgec") + 1 :]))

    monkeypatch.setenv("TFGEC_CACHE", str(tmp_path / "cache"))
    release = tmp_path / "small"
    assert main(["release", str(toy_run), str(release), "--as", "float16"]) == 0
    before = contents(release)
    monkeypatch.setattr(systems, "subprocess", SimpleNamespace(run=run_here, DEVNULL=None))
    for _ in range(2):
        assert load_system(release).predict(IDS)["logits"] == pytest.approx(
            logits(release), abs=0.05
        )
    assert capsys.readouterr().err.count("for its first use") == 1
    assert (systems.saved_model_folder(release) / store.SAVED_MODEL).exists()
    assert contents(release) == before
