"""The report and the model card. Both are drawn from the results alone."""

import re
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from telltale_training.methods import BASELINES

_NAMES = {
    "fine_tuned": "Fine-tuned",
    "zero_shot": "Zero-shot",
    "one_shot": "One-shot",
    "three_shot": "Three-shot",
    "bert": "BERT",
    "modernbert": "ModernBERT",
    "commonest": "Commonest label",
    "builtin": "Built-in engine",
    "intra_narrational": "Intra-narrational",
    "inter_narrational": "Inter-narrational",
    "inter_textual": "Inter-textual",
    "same_character_over_time": "Same character",
    "other_character_contradiction": "Contradiction",
    "naif": "Naïf",
    "picaro": "Pícaro",
    "Q8_0": "Q8_0",
    "Q4_K_M": "Q4_K_M",
}
_PAPERS_DOMAINS = re.compile("fiction|blog|subreddit|review")


def render(template: str, results: Mapping[str, Any], **values: object) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["name"] = _name
    figures = tomllib.loads((files(__package__) / "figures.toml").read_text(encoding="utf-8"))
    methods = list(next(iter(results["scores"].values())))
    return templates.get_template(template).render(
        **results,
        **values,
        methods=methods,
        llm_methods=[method for method in methods if method not in BASELINES],
        baselines=[method for method in methods if method in BASELINES],
        paper=lambda *keys: _look_up(figures, *keys),
        papers_domain=_papers_domain,
    )


def _name(key: str) -> str:
    return _NAMES.get(key) or key.replace("_", " ").capitalize()


def _look_up(figures: Any, *keys: str) -> Any:
    for key in keys:
        figures = figures.get(key, {})
    return figures


def _papers_domain(domain: str) -> str:
    """So that "blog posts" and "reviews" find the paper's figures."""
    return found[0] if (found := _PAPERS_DOMAINS.match(domain)) else ""
