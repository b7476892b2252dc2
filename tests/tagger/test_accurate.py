"""The released adapters on their base. The tests download no base, so they need it at hand."""

import pytest
from huggingface_hub import constants

from tfgec import Corrector, Settings, TfgecError
from tfgec.tagger import pretrained
from tfgec.tagger.configs import ROBERTA


@pytest.fixture(scope="module")
def accurate():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_OFFLINE", True)
        try:
            pretrained.find(ROBERTA)
        except TfgecError:
            pytest.skip("use `--system accurate` once, or set TFGEC_BASE")
    return Corrector("accurate", settings=Settings())


def test_its_edits_are_pinned(accurate):
    [edit] = accurate.check("The results of the survey was hard to believe.")
    assert (edit.original, edit.replacement) == ("was", "were")
    assert edit.confidence == pytest.approx(0.78, abs=0.05)


def test_correct_text_stays(accurate):
    text = "Had the bridge been built earlier, neither of the villages would have been cut off."
    assert accurate.check(text) == []
