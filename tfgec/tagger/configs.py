"""The tagger's settings by `--config` name. docs/tagger.md has the commands that use them."""

from typing import Any

ROBERTA = "FacebookAI/roberta-base"

_ACCURATE = {
    "base": ROBERTA,
    "layers": 12,
    "width": 768,
    "heads": 12,
    "inner": 3072,
    "rank": 40,
    "dropout": 0.1,
}
_FAST = {"layers": 5, "width": 384, "heads": 12, "inner": 768}
_LONG_RUN = {"rows": 64, "patience": 0, "xla": True}
_ADAPT = {"learning_rate": 5e-5, "head_rate": 20, "freeze_embeddings": True, "validations": 5}

CONFIGS: dict[str, dict[str, Any]] = {
    "adapt-fast": {**_FAST, **_ADAPT, "start": "fast"},
    "adapt-accurate": {**_ACCURATE, **_ADAPT, "start": "accurate", "learning_rate": 1e-4},
    "pretrain": {
        **_ACCURATE,
        **_LONG_RUN,
        "steps": 8000,
        "learning_rate": 6e-4,
        "mix": {"learner": 0, "remade": 0.12, "noisy": 0.9, "noise_level": 1.6},
    },
    "accurate": {
        **_ACCURATE,
        **_LONG_RUN,
        "steps": 1200,
        "learning_rate": 1.2e-4,
        "mix": {"learner": 0.6, "remade": 0.05, "noisy": 0.3, "noise_level": 0.6, "finish": 0.35},
    },
    "fast": {
        **_FAST,
        **_LONG_RUN,
        "base": "sentence-transformers/all-MiniLM-L6-v2",
        "teacher": "accurate",
        "rows": 128,
        "steps": 24000,
        "warmup": 0.025,
        "learning_rate": 7e-4,
        "mix": {"learner": 0.2, "remade": 0.2, "noisy": 0.75, "noise_level": 1.4, "spliced": 0.7},
    },
    "tiny": {
        "layers": 1,
        "width": 16,
        "heads": 2,
        "inner": 32,
        "steps": 4,
        "rows": 2,
        "validations": 1,
        "max_sentences": 60,
        "pieces": "",
        "lexicon": "fast",
    },
}
