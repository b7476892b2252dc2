"""The examples in the layers' docstrings run, and print what they say."""

import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["tagger.layers", "treeconv.layers", "treeconv.readout"])
def test_examples(name):
    results = doctest.testmod(import_module(f"tfgec.{name}"))
    assert results.attempted and not results.failed
