"""Takes a pretrained encoder from keras-hub, under the names of the tagger's own weights."""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import huggingface_hub
import keras_hub
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, decoders

from tfgec.errors import TfgecError
from tfgec.tagger.configs import ROBERTA
from tfgec.tagger.model import Architecture, Weights
from tfgec.tagger.pieces import SPECIAL_PIECES, UNKNOWN, WINDOW

# Adapters only fit the weights that they were trained on.
_REVISIONS = {ROBERTA: "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_BERT_SPECIALS = ("[CLS]", "[PAD]", "[SEP]", "[UNK]")


@cache
def find(name: str) -> Path:
    """Give the folder of a Hugging Face model: `name` itself, TFGEC_BASE, or a download."""
    folders = [Path(name)]
    if parent := os.environ.get("TFGEC_BASE"):
        folders.append(Path(parent, Path(name).name))
    for folder in folders:
        if all((folder / file).is_file() for file in _FILES):
            return folder
    try:
        found = huggingface_hub.snapshot_download(
            name, revision=_REVISIONS.get(name), allow_patterns=_FILES
        )
    except Exception as error:  # Its HTTP client's and its downloader's errors share no base class.
        raise TfgecError(
            f"Cannot fetch {name} from huggingface.co ({type(error).__name__}). Put its "
            f"{', '.join(_FILES)} in DIR/{Path(name).name}/ and set TFGEC_BASE=DIR."
        ) from error
    return Path(found)


def read_byte_pairs(name: str) -> tuple[list[str], list[str]]:
    """Give a RoBERTa model's vocabulary, and the piece that each of its merges makes."""
    model = json.loads(_tokenizer(name).to_str())["model"]
    vocabulary = sorted(model["vocab"], key=model["vocab"].get)
    if tuple(vocabulary[:4]) != SPECIAL_PIECES:
        raise TfgecError(f"{name} has no RoBERTa vocabulary, which the tagger's pieces need.")
    return vocabulary, ["".join(pair) for pair in model["merges"]]


def read_weights(name: str, sizes: Architecture, vocabulary: Sequence[str]) -> Weights:
    """Load a RoBERTa or BERT encoder, cut to `sizes`, with an embedding for each of our pieces."""
    backbone = keras_hub.models.Backbone.from_preset(str(find(name)))
    available = backbone.num_layers, backbone.intermediate_dim
    if (sizes.width, sizes.heads) != (backbone.hidden_dim, backbone.num_heads) or any(
        np.greater((sizes.layers, sizes.inner), available)
    ):
        raise TfgecError(
            f"{name} has width {backbone.hidden_dim}, {backbone.num_heads} heads, and at most "
            f"{available[0]} layers and an inner size of {available[1]}."
        )
    weights = rename_weights(backbone, sizes.layers, sizes.inner)
    if not isinstance(backbone, keras_hub.models.RobertaBackbone):
        table = weights["embedding/pieces"]
        weights["embedding/pieces"] = _transfer(table, _tokenizer(name), vocabulary)
    return weights


def rename_weights(backbone: keras_hub.models.Backbone, layers: int, inner: int) -> Weights:
    """Give a backbone's embeddings and lowest layers under the tagger's names."""
    if isinstance(backbone, keras_hub.models.RobertaBackbone):
        positions = backbone.embeddings.position_embedding.get_weights()[0]
    else:
        first_segment = backbone.segment_embedding.get_weights()[0][0]
        positions = backbone.position_embedding.get_weights()[0] + first_segment
    gamma, beta = backbone.embeddings_layer_norm.get_weights()
    weights = {
        "embedding/pieces": backbone.token_embedding.get_weights()[0],
        "embedding/positions": positions[:WINDOW],
        "embedding/norm/gamma": gamma,
        "embedding/norm/beta": beta,
    }
    for index, layer in enumerate(backbone.transformer_layers[:layers]):
        block = _block(layer.get_weights(), inner)
        weights |= {f"block_{index}/{path}": value for path, value in block.items()}
    return weights


def _block(arrays: list[NDArray[Any]], inner: int) -> Weights:
    """Rename a `TransformerEncoder`'s weights, and keep its strongest feed-forward units."""
    projections, rest = arrays[:6], arrays[6:]
    mix, mix_bias, gamma, beta, last_gamma, last_beta, expand, bias, contract, last_bias = rest
    strength = np.linalg.norm(expand, axis=0) * np.linalg.norm(contract, axis=1)
    units = np.sort(np.argsort(-strength)[:inner])
    return {
        "qkv/kernel": np.hstack([kernel.reshape(len(gamma), -1) for kernel in projections[::2]]),
        "qkv/bias": np.concatenate(projections[1::2], axis=None),
        "mix/kernel": mix.reshape(-1, len(gamma)),
        "mix/bias": mix_bias,
        "attention_norm/gamma": gamma,
        "attention_norm/beta": beta,
        "expand/kernel": expand[:, units],
        "expand/bias": bias[units],
        "contract/kernel": contract[units],
        "contract/bias": last_bias,
        "output_norm/gamma": last_gamma,
        "output_norm/beta": last_beta,
    }


def _transfer(table: NDArray[Any], tokenizer: Tokenizer, vocabulary: Sequence[str]) -> NDArray[Any]:
    """Embed RoBERTa's pieces in an uncased BERT's space, so that both can read the same ids."""
    capital = np.random.default_rng(0).normal(0, 0.3 * table.std(), table.shape[1])
    decoder = decoders.ByteLevel()
    rows = [table[tokenizer.token_to_id(piece)] for piece in _BERT_SPECIALS]
    for piece in vocabulary[len(rows) :]:
        text = decoder.decode([piece])
        ending = tokenizer.token_to_id(f"##{text.lower()}") if text.isalnum() else None
        ids = [ending] if ending else tokenizer.encode(text, add_special_tokens=False).ids
        row = table[ids].mean(axis=0) if ids else rows[UNKNOWN]
        rows.append(row + capital * (text != text.lower()))
    return np.array(rows, np.float32)


def _tokenizer(name: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(find(name) / "tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer
