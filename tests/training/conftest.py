import pytest

from tests.toy import ENTRY
from tfgec import registry
from tfgec.cli.main import main


@pytest.fixture(scope="module", autouse=True)
def toy_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.MODELS, "toy", ENTRY)
        yield


@pytest.fixture(scope="session")
def toy_run(tmp_path_factory):
    """A finished run, which tests only read."""
    folder = tmp_path_factory.mktemp("toy") / "run"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry.MODELS, "toy", ENTRY)
        flags = ["--set", "learning_rate=0.002", "--set", "quantize=true"]
        assert main(["train", "--model", "toy", "--run-dir", str(folder), *flags]) == 0
    return folder
