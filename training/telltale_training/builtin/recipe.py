"""The settings of one training run."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

DEFAULT_RECIPE = Path(__file__).parent.parent / "recipes" / "builtin.toml"


@dataclass(frozen=True)
class Recipe:
    """Each field is explained in recipes/builtin.toml."""

    name: str
    base_model: str
    seed: int
    validation_share: float
    epochs: int
    batch_size: int
    encoder_rate: float
    head_rate: float
    frozen_layers: int
    word_dropout: float
    article_dropout: float
    genre_prior: float
    also_share: float
    lexicon_freedom: float
    lexicon_genre: float
    rare_label_boost: float
    temper: float
    deciding_threshold: float
    thresholds: dict[str, float]

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        return cls(**tomllib.loads(path.read_text(encoding="utf-8")))
