"""Several replicas, each in real processes, against one process with the same seed."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.training.helpers import curve
from tfgec.errors import TfgecError
from tfgec.training.devices import shard

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launch():
    processes = []

    def start(folder, *flags, **environment):
        command = [sys.executable, "-m", "tests.toy", "train", "--model", "toy"]
        command += ["--set", "learning_rate=0.002", "--run-dir", str(folder), *flags]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        processes.append(subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def two_workers():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        cluster = {"worker": [f"127.0.0.1:{each.getsockname()[1]}" for each in (one, two)]}
    return [
        json.dumps({"cluster": cluster, "task": {"type": "worker", "index": i}}) for i in (0, 1)
    ]


def finish(process):
    output = process.communicate(timeout=900)[0]
    assert process.returncode == 0, output
    return output


def assert_follows(run, single):
    assert set(curve(run, "train/rows").values()) == {8}
    assert set(curve(single, "train/rows").values()) == {16}
    assert curve(run, "train/loss") == pytest.approx(curve(single, "train/loss"), rel=1e-3)


def test_shards_are_disjoint_and_whole():
    batch = {"x": np.arange(6)}
    assert [shard(batch, i, 3)["x"].tolist() for i in range(3)] == [[0, 1], [2, 3], [4, 5]]
    with pytest.raises(TfgecError, match="6 cannot be divided between 4"):
        shard(batch, 0, 4)


def test_two_local_devices(launch, toy_run, tmp_path):
    assert "2 replicas" in finish(launch(tmp_path, "--set", "xla=true", TOY_DEVICES="2"))
    assert_follows(tmp_path, toy_run)


def test_two_workers_resume_after_one_is_killed(launch, toy_run, tmp_path):
    first, second = two_workers()
    chief = launch(tmp_path, TF_CONFIG=first, TOY_DIES_AT="3")
    other = launch(tmp_path, TF_CONFIG=second)
    assert chief.wait(timeout=900) != 0
    other.kill()

    chief, other = (launch(tmp_path, "--resume", TF_CONFIG=each) for each in two_workers())
    assert "Resuming at step 20" in finish(chief)
    assert "Validation" not in finish(other)
    assert_follows(tmp_path, toy_run)
    writers = {int(path.name.split(".")[-3]) for path in tmp_path.glob("logs/events.*")}
    assert len(writers) == 2 and chief.pid in writers and other.pid not in writers
    assert (tmp_path / "saved_model/saved_model.pb").exists()
