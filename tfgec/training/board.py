"""What a run shows in TensorBoard."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from tensorboard.plugins import projector
from tensorboard.plugins.hparams import api as hparams

from tfgec.training.recipe import Labelled, Recipe, Validation

_HISTOGRAM_SAMPLE = 20_000


class Board:
    """Writes one run's events under `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _writer(self) -> tf.summary.SummaryWriter:
        """Opened late, so that a run refused at its start leaves no folder behind."""
        return tf.summary.create_file_writer(str(self._folder))

    def describe(self, recipe: Recipe, graph: tf.Graph) -> None:
        settings = {
            name: value if isinstance(value, int | float) else str(value)
            for name, value in asdict(recipe).items()
        }
        with self._writer.as_default():
            hparams.hparams(settings)
            tf.summary.graph(graph)

    def scalars(self, group: str, values: Mapping[str, float], step: int) -> None:
        with self._writer.as_default(step):
            for name, value in values.items():
                tf.summary.scalar(f"{group}/{name}", value)

    def validation(self, result: Validation, model: keras.Model, step: int) -> None:
        self.scalars("validation", result.scalars, step)
        with self._writer.as_default(step):
            for weight in model.trainable_weights:
                values = weight.numpy().ravel()
                tf.summary.histogram(weight.path, values[:: len(values) // _HISTOGRAM_SAMPLE + 1])
            if result.confusion:
                tf.summary.image("confusion", _draw_confusion(result.confusion)[None])
            if result.mistakes:
                # TensorBoard reads Markdown, where an indented line is shown as it is.
                lines = (f"    {_one_line(mistake)}" for mistake in result.mistakes)
                tf.summary.text("worst_mistakes", "\n".join(lines))
        self._writer.flush()

    def embeddings(self, embeddings: Mapping[str, Labelled]) -> None:
        config = projector.ProjectorConfig()
        for name, (labels, vectors) in embeddings.items():
            entry = config.embeddings.add(
                tensor_name=name, tensor_path=f"{name}.tsv", metadata_path=f"{name}-labels.tsv"
            )
            np.savetxt(self._folder / entry.tensor_path, vectors, "%.4g", "\t")
            lines = "".join(f"{_one_line(label) or '(none)'}\n" for label in labels)
            (self._folder / entry.metadata_path).write_text(lines, "utf-8")
        if embeddings:
            projector.visualize_embeddings(str(self._folder), config)

    def close(self) -> None:
        if "_writer" in vars(self):
            self._writer.close()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _draw_confusion(confusion: Labelled) -> NDArray[np.uint8]:
    """Draw the counts, each shaded by its share of its row."""
    names, counts = confusion
    font = ImageFont.load_default(13)
    corner = "true \\ predicted"
    margin, width, height = _text_width(font, [corner, *names]), _text_width(font, names), 28
    image = Image.new("RGB", (margin + width * len(names), height * (len(names) + 1)), "white")
    draw = ImageDraw.Draw(image)
    draw.text((margin / 2, height / 2), corner, "gray", font, "mm")
    for row, name in enumerate(names):
        top = height * (row + 1)
        draw.text((margin + width * (row + 0.5), height / 2), name, "black", font, "mm")
        draw.text((margin - 6, top + height / 2), name, "black", font, "rm")
        for column, count in enumerate(counts[row]):
            share, left = count / max(counts[row].sum(), 1), margin + width * column
            shade = (int(255 - 235 * share), int(255 - 165 * share), int(255 - 75 * share))
            draw.rectangle((left, top, left + width, top + height), shade)
            ink = "white" if share > 0.6 else "black"
            draw.text((left + width / 2, top + height / 2), f"{count:.0f}", ink, font, "mm")
    return np.asarray(image)


def _text_width(font: ImageFont.FreeTypeFont | ImageFont.ImageFont, texts: Sequence[str]) -> int:
    return int(max(map(font.getlength, ["00000", *texts]))) + 12
