"""The files under serving/, and the stock server where it is installed."""

import argparse
import os
import runpy
import shutil
import socket
import subprocess
from pathlib import Path

import grpc
import kubernetes_validate
import pytest
import tensorflow as tf
import yaml

from tests.server.stock_ops import unlinked_ops
from tfgec import Corrector, Settings, systems
from tfgec.cli import serve
from tfgec.runtime import store

SERVING = Path(__file__).parents[2] / "serving"
MANIFESTS = [
    manifest
    for path in sorted(SERVING.glob("kubernetes/*.yaml"))
    for manifest in yaml.safe_load_all(path.read_text())
]


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda manifest: manifest["kind"])
def test_manifests_follow_the_kubernetes_schema(manifest):
    assert kubernetes_validate.validate(manifest, "1.33", strict=True)


def test_tfgec_accepts_the_arguments_that_the_deployments_give_it():
    compose = yaml.safe_load((SERVING / "compose.yaml").read_text())
    [pod] = [
        manifest["spec"]["template"]["spec"]
        for manifest in MANIFESTS
        if (manifest["kind"], manifest["metadata"]["name"]) == ("Deployment", "tfgec")
    ]
    parser = argparse.ArgumentParser()
    serve.add_arguments(parser)
    assert parser.parse_args(compose["services"]["tfgec"]["command"]).server == "networks:8500"
    assert parser.parse_args(pod["containers"][0]["args"]).server == "tfgec-networks:8500"


def test_the_compose_file_validates():
    compose = shutil.which("docker-compose") or pytest.skip("needs docker-compose on the PATH")
    command = [compose, "-f", SERVING / "compose.yaml", "config"]
    resolved = subprocess.check_output(command, env=os.environ | {"TFGEC_API_KEY": "key"})
    assert yaml.safe_load(resolved)["services"].keys() == {"networks", "tfgec"}


def test_the_bare_client(server, monkeypatch, capsys):
    assert "import tfgec" not in (SERVING / "client.py").read_text()
    monkeypatch.setattr("sys.argv", ["client.py", server.grpc, "He have it."])
    runpy.run_path(str(SERVING / "client.py"), run_name="__main__")
    assert capsys.readouterr().out.startswith("He has it.\n  3-7 R:VERB:SVA: ")


def test_an_op_that_the_stock_server_lacks_is_found(models, tmp_path):
    assert unlinked_ops(models / "lookup/1") == set()
    module = tf.Module()
    module.serve = tf.function(lambda: tf.py_function(lambda: 1, [], tf.int32), [], autograph=False)
    tf.saved_model.save(module, str(tmp_path))
    assert unlinked_ops(tmp_path) == {"EagerPyFunc"}


@pytest.mark.skipif(not shutil.which("tensorflow_model_server"), reason="needs the stock server")
@pytest.mark.parametrize("batching", ["false", "true"])
def test_the_stock_server_gives_the_edits_made_in_process(tmp_path, batching):
    from tfgec.training.publish import export_version

    version = export_version(store.find_model(systems.default_system()), tmp_path)
    config = tmp_path / "models.config"
    config.write_text(config.read_text().replace('"/models/', f'"{tmp_path}/'))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = [
        f"--port={port}",
        f"--model_config_file={config}",
        f"--monitoring_config_file={SERVING / 'monitoring.config'}",
        f"--enable_batching={batching}",
        *([f"--batching_parameters_file={SERVING / 'batching.config'}"] * (batching == "true")),
    ]
    text = "It depends of the weather, and he have no umbrella."
    with subprocess.Popen(["tensorflow_model_server", *flags]) as process:
        try:
            with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
                grpc.channel_ready_future(channel).result(timeout=120)
            remote = Corrector(version, f"127.0.0.1:{port}", settings=Settings()).correct(text)
        finally:
            process.kill()
    assert remote == Corrector(version, settings=Settings()).correct(text) != text
