"""The report and the model card. Both are drawn from the results alone."""

import re
import tomllib
from collections.abc import Mapping
from functools import reduce
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from telltale_training.recipe import SHOTS, TUNED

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
    names, figures = _table("names"), _table("figures")
    templates.filters["name"] = lambda key: names.get(key) or key.replace("_", " ").capitalize()
    methods = list(next(iter(results["scores"].values()), ()))
    return templates.get_template(template).render(
        **results,
        **values,
        methods=methods,
        llm_methods=[method for method in methods if method in (*TUNED, *SHOTS)],
        baselines=[method for method in methods if method not in (*TUNED, *SHOTS)],
        paper=lambda *keys: reduce(lambda table, key: table.get(key, {}), keys, figures),
        papers_domain=_papers_domain,
    )


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


def _papers_domain(domain: str) -> str:
    """So that "blog posts" and "reviews" find the paper's figures."""
    return found[0] if (found := _PAPERS_DOMAINS.match(domain)) else ""
