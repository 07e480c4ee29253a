"""What a run says while it works. It all goes to standard error."""

import os
import sys
from typing import Any

from tqdm import tqdm

_LAYOUT = "{desc:<50.50} {percentage:3.0f}% |{bar:20}| {n_fmt}/{total_fmt}, {remaining} left"
_SECONDS_BETWEEN_LOG_LINES = 30


def leads() -> bool:
    """Under `accelerate launch`, the first process speaks, and does all but the training."""
    return os.environ.get("RANK", "0") == "0"


def bar(title: str, total: int, done: int = 0) -> Any:
    pause = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    return tqdm(
        desc=title, total=total, initial=done, bar_format=_LAYOUT, mininterval=pause, smoothing=0, disable=not leads()
    )


def tell(message: str) -> None:
    if leads():
        print(one_line(message), file=sys.stderr, flush=True)


def one_line(message: object) -> str:
    return "".join(each if each.isprintable() else " " for each in str(message))
