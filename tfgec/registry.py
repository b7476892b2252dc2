"""The models that tfgec can train, imported only when they are used."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from tfgec.errors import TfgecError

if TYPE_CHECKING:
    from tfgec.training.recipe import Settings

# For each `--model`: its package, which has a `recipe` and a `system` module, and its recipe.
MODELS = {
    "treeconv": ("tfgec.treeconv", "TreeConvRecipe"),
    "baseline": ("tfgec.treeconv", "BaselineRecipe"),
    "tagger": ("tfgec.tagger", "TaggerRecipe"),
    "nnglm": ("tfgec.nnglm", "NnglmRecipe"),
    "nnjm": ("tfgec.nnjm", "NnjmRecipe"),
    "smt": ("tfgec.smt", "SmtRecipe"),
}
# These have no network. Their `system.load` takes the server's address in place of a predictor.
WITHOUT_NETWORK = {"smt"}


def recipe_class(model: str) -> "type[Settings]":
    recipe: type[Settings] = getattr(model_module(model, "recipe"), MODELS[model][1])
    return recipe


def model_module(model: str, module: str) -> ModuleType:
    if model not in MODELS:
        raise TfgecError(f"there is no model '{model}'. The models are: {', '.join(MODELS)}")
    return importlib.import_module(f"{MODELS[model][0]}.{module}")
