"""The baselines that need no training."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from telltale.engines import open_engine
from telltale.taxonomy import Form, Label
from telltale_training.corpus import Passage
from telltale_training.running.journal import Work


def commonest(train: Sequence[Passage], form: Form) -> Work:
    counts = Counter(passage.labels[form] for passage in train)
    label = max(reversed(form.labels), key=counts.__getitem__)  # A narrator is reliable until shown otherwise.
    return lambda _: {"labels": [label]}


def builtin() -> Callable[[Form], Work]:
    """The editor's own engine. It reads a passage once for all forms, and a verdict that it withholds is `none`."""
    engine = cache(open_engine)
    verdicts = cache(lambda text: engine().analyze(text).verdicts)
    return lambda form: lambda passage: {"labels": [verdicts(passage.text)[form].label or Label.NONE]}
