"""The letters mode: one reading of a passage, a branch for each form's question, and a loss on the letters alone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch.nn.utils.rnn import pad_sequence

from telltale.backends.protocol import Prompt
from telltale.engines.llm.prompts import PromptSet
from telltale.taxonomy import Form, Label
from telltale.text.ranges import shared_length
from telltale_training.corpus import Passage
from telltale_training.prompts import as_in_editor
from telltale_training.recipe import TuningSettings

_PADDING = -1
_UNSEEN_CASES = 5
"""Added to each label's count, so that a domain's only clown does not outweigh the rest."""


@dataclass(frozen=True)
class BranchedPrompt:
    id: str
    given: Sequence[int]
    """The tokens that the questions share, and then the rest of each."""
    sizes: Sequence[int]
    """Of those parts."""
    wanted: Sequence[Mapping[int, float]]
    """For each question, the weight of each letter's token in the loss."""


class Targets:
    """What each label weighs in a passage's loss."""

    def __init__(self, train: Sequence[Passage], settings: TuningSettings) -> None:
        self._counts = Counter((each.domain, form, label) for each in train for form, label in each.labels.items())
        self._settings = settings

    def of(self, passage: Passage, form: Form) -> dict[Label, float]:
        """Rare labels are weighted up within each domain, so that the model gains less by guessing the domain."""
        counts = {label: self._counts[passage.domain, form, label] + _UNSEEN_CASES for label in form.labels}
        weights = {label: count**-self._settings.balance for label, count in counts.items()}
        mean = sum(counts[label] * weights[label] for label in counts) / sum(counts.values())
        others = passage.candidates(form) - {passage.labels[form]}
        shares = {label: self._settings.also_share / len(others) for label in form.labels if label in others}
        shares[passage.labels[form]] = 1 - sum(shares.values())
        return {label: share * weights[label] / mean for label, share in shares.items()}


def branched(
    tokens: Callable[[Prompt, str], list[int]], prompts: PromptSet, targets: Targets, passage: Passage
) -> BranchedPrompt:
    """`tokens` gives those of a chat with the start of its reply."""
    text, rows, wanted = as_in_editor(passage.text), [], []
    for form, choice in prompts.forms.items():
        answers = {label: tokens(choice.about(text).prompt, letter) for letter, label in choice.labels.items()}
        fork = shared_length(*answers.values())
        rows.append(answers[Label.NONE][:fork])
        wanted.append({answers[label][fork]: weight for label, weight in targets.of(passage, form).items()})
    shared = shared_length(*(row[:-1] for row in rows))
    parts = [rows[0][:shared], *(row[shared:] for row in rows)]
    return BranchedPrompt(passage.id, [token for part in parts for token in part], list(map(len, parts)), wanted)


def letter_loss(model: torch.nn.Module, batch: Sequence[BranchedPrompt]) -> torch.Tensor:
    """Over the whole vocabulary, so that the model learns to reply with a letter even where nothing forces it to."""
    log_chances = _log_chances(model, batch)
    questions = (wanted for example in batch for wanted in example.wanted)
    rows, tokens, weights = zip(
        *((row, *each) for row, own in enumerate(questions) for each in own.items()), strict=True
    )
    return -(log_chances[rows, tokens] * log_chances.new_tensor(weights)).sum() / len(log_chances)


def _log_chances(model: torch.nn.Module, batch: Sequence[BranchedPrompt]) -> torch.Tensor:
    """After each question of each example. It sees the shared tokens and itself, as when the editor asks it alone.

    Rows are padded on the left, so that their questions end in the same few columns, and only those need logits.
    """
    like, sizes = next(model.parameters()), torch.tensor([example.sizes for example in batch])
    padded = partial(pad_sequence, batch_first=True, padding_side="left")
    part = padded(list(map(torch.repeat_interleave, sizes)), padding_value=_PADDING).to(like.device)
    seen = ((part[:, None] == 0) | (part[:, None] == part[..., None])).tril()
    ends = part.shape[1] - sizes.sum(dim=1, keepdim=True) + sizes.cumsum(dim=1)[:, 1:] - 1
    columns, own = ends.unique(return_inverse=True)
    logits: torch.Tensor = model(
        input_ids=padded([torch.tensor(example.given) for example in batch]).to(like.device),
        attention_mask=seen.to(like.dtype).log()[:, None],
        position_ids=seen.sum(dim=2) - 1,
        logits_to_keep=columns,
        use_cache=False,
    ).logits
    return logits[torch.arange(len(batch))[:, None], own].flatten(0, 1).float().log_softmax(dim=1)
