"""Turns `--config` and `--set` into a checked recipe."""

import contextlib
import dataclasses
import difflib
import json
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pydantic

from tfgec.errors import TfgecError
from tfgec.registry import recipe_class
from tfgec.runtime import store
from tfgec.text.files import read_text
from tfgec.training.recipe import Recipe, Settings


def choose_settings(
    model: str, config: str | None, assignments: Sequence[str], data: Sequence[str]
) -> Settings:
    """The settings of a new run: its config or the model's default one, and then `--set`."""
    base = read_config(model, config) if config else recipe_class(model).default_settings(data)
    return make_settings(model, assign(model, base, assignments))


def stored_recipe(folder: Path) -> Recipe:
    """The recipe that a model folder was trained with."""
    manifest = store.read_manifest(folder)
    return make_recipe(manifest.model, manifest.settings)


def make_recipe(model: str, settings: Mapping[str, Any]) -> Recipe:
    """The recipe of a model that has a network."""
    recipe = make_settings(model, settings)
    if not isinstance(recipe, Recipe):
        raise TfgecError(f"{model} has no network of its own. 'tfgec export' writes those it uses.")
    return recipe


def make_settings(model: str, settings: Mapping[str, Any]) -> Settings:
    """The model's default settings, with the given ones changed."""
    kind = recipe_class(model)
    known = [field.name for field in dataclasses.fields(kind)]
    for name in settings:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean '{close[0]}'?" if close else f"It has: {', '.join(known)}"
            raise TfgecError(f"{model} has no setting '{name}'. {hint}")
    try:
        return pydantic.TypeAdapter(kind).validate_python(dict(settings))
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        raise TfgecError(f"the setting {name} = {first['input']!r}: {first['msg']}") from error


def read_config(model: str, config: str) -> Mapping[str, Any]:
    """The settings of a named config, a TOML or JSON file, or another folder's `model.json`."""
    configs = recipe_class(model).configs
    if config in configs:
        return configs[config]
    if not Path(config).is_file():
        raise TfgecError(
            f"'{config}' is neither a file nor one of {model}'s configs: {', '.join(configs)}"
        )
    parse = json.loads if config.lower().endswith(".json") else tomllib.loads
    try:
        settings = parse(read_text(config))
    except ValueError as error:
        raise TfgecError(f"{config}: {error}") from error
    if isinstance(settings, dict) and "format" in settings:
        settings = settings.get("settings")
    if not isinstance(settings, dict):
        raise TfgecError(f"{config}: expected settings by name")
    return settings


def assign(model: str, base: Mapping[str, Any], assignments: Sequence[str]) -> dict[str, Any]:
    """Apply `NAME=VALUE` and `GROUP.NAME=VALUE`. A value is JSON if it can be, or else a string."""
    settings = dict(base)
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise TfgecError(f"--set takes NAME=VALUE, not '{assignment}'")
        value = text
        with contextlib.suppress(ValueError):
            value = json.loads(text)
        group, dot, member = name.partition(".")
        members = settings.get(group, getattr(recipe_class(model), group, None))
        if dataclasses.is_dataclass(members):
            members = vars(members)
        if dot and isinstance(members, Mapping):
            settings[group] = {**members, member: value}
        else:
            settings[name] = value
    return settings
