"""`tfgec train`, which `train.py` runs too."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tfgec.errors import TfgecError
from tfgec.registry import MODELS, WITHOUT_NETWORK
from tfgec.runtime.quiet import load_tensorflow

if TYPE_CHECKING:
    from tfgec.training.recipe import Recipe
    from tfgec.training.runs import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, choices=MODELS)
    add("--data", nargs="+", action="extend", default=[], metavar="PATH|NAME", help="the corpora")
    add("--config", metavar="NAME|FILE", help="named settings, or a TOML or JSON file of them")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change one setting")
    add("--run-dir", type=Path, metavar="DIR", help="the run's folder (default: runs/MODEL-N)")
    add("--resume", action="store_true", help="carry on the run in --run-dir, or the latest one")
    add("--publish", action="store_true", help="add the result as a version under ./saved_models")


def run(args: argparse.Namespace) -> int:
    from tfgec.training.recipe import Procedure, Recipe

    if os.environ.get("TF_CONFIG") and not args.run_dir:
        raise TfgecError("with TF_CONFIG, give every worker the same shared --run-dir")
    if args.model not in WITHOUT_NETWORK:
        load_tensorflow()
    planned = _resumed_run(args) if args.resume else _new_run(args)
    settings, folder = planned.settings, shlex.quote(str(planned.folder))
    try:
        if isinstance(settings, Procedure):
            if args.publish:
                raise TfgecError(f"{args.model} has no network to publish")
            planned.check_free()
            with planned.claimed():
                settings.train(planned.data, planned.folder)
        elif isinstance(settings, Recipe) and not _train_network(planned, settings, args.publish):
            return 0
    except KeyboardInterrupt:
        if planned.folder.exists():
            resume = f"tfgec train --model {args.model} --run-dir {folder} --resume"
            print(f"\nInterrupted. To carry on: {resume}", file=sys.stderr)
        raise
    print(f"Correct text:  {settings.usage.format(run=folder)}")
    print(f"Train on more: tfgec train --model {args.model} {settings.more_data}")
    return 0


def _new_run(args: argparse.Namespace) -> Run:
    from tfgec.training import runs, settings

    chosen = settings.choose_settings(args.model, args.config, args.set, args.data)
    folder = args.run_dir or runs.next_folder(args.model)
    return runs.Run(args.model, chosen, tuple(args.data), folder)


def _resumed_run(args: argparse.Namespace) -> Run:
    """Reopen a run. The flags that it began with may be repeated, but not changed."""
    from tfgec.training import runs, settings

    begun = runs.reopen(args.run_dir or runs.latest_folder(args.model))
    if begun.model != args.model:
        raise TfgecError(f"{begun.folder} is a run of {begun.model}, not of {args.model}")
    config = settings.read_config(args.model, args.config) if args.config else {}
    asked = settings.assign(args.model, {**asdict(begun.settings), **config}, args.set)
    same_data = not args.data or tuple(args.data) == begun.data
    if settings.make_settings(args.model, asked) != begun.settings or not same_data:
        raise TfgecError(
            f"{begun.folder} began with other settings or data. Resume it without "
            "--config, --set and --data, or start a new run."
        )
    return begun


def _train_network(planned: Run, recipe: Recipe, publishing: bool) -> bool:
    """Train and report. Give False on a worker that is not the chief, which has nothing to say."""
    from tfgec.training import devices, runs
    from tfgec.training.publish import publish
    from tfgec.training.trainer import train

    strategy = devices.choose_strategy()
    print(f"Training {planned.model} on {devices.describe(strategy)}", file=sys.stderr)
    outcome = train(planned, recipe, strategy)
    if outcome is None:
        return False
    scalars, pace = outcome.validation.scalars, outcome.pace
    print("Validation:   ", ", ".join(f"{name} {value:.4g}" for name, value in scalars.items()))
    if pace.seconds:
        print(
            f"Speed:         {pace.examples_per_second:,.0f} examples a second, "
            f"{pace.waiting / pace.seconds:.1%} of the time spent fetching input"
        )
    saved_model = planned.folder / runs.SAVED_MODEL
    print(f"SavedModel:    {saved_model}")
    if publishing:
        print(f"Published:     {publish(saved_model, Path('saved_models'))}")
    print(f"See the run:   tensorboard --logdir {shlex.quote(str(planned.folder / runs.LOGS))}")
    return True
