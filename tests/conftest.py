import os

import pytest
from hypothesis import settings

from tfgec.english.lexicon import Lexicon
from tfgec.runtime import store

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# The same examples every time, and no deadline for a busy machine to miss.
settings.register_profile("tfgec", derandomize=True, deadline=None, database=None)
settings.load_profile("tfgec")


@pytest.fixture(scope="session")
def fast_folder():
    return store.find_model("fast")


@pytest.fixture(scope="session")
def lexicon(fast_folder):
    return Lexicon.load(fast_folder)
