"""The letters mode: one reading of a passage, a branch for each form's question, and a loss on the letters alone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import torch

from telltale.backends.protocol import Prompt
from telltale.engines.llm.prompts import PromptSet
from telltale.taxonomy import Form, Label
from telltale.text.ranges import shared_length
from telltale_training.corpus import Passage
from telltale_training.prompts import as_in_editor
from telltale_training.recipe import TuningSettings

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
    losses = [
        -torch.stack([weight * row[token] for token, weight in wanted.items()]).sum()
        for example in batch
        for row, wanted in zip(_log_chances(model, example), example.wanted, strict=True)
    ]
    return torch.stack(losses).mean()


def _log_chances(model: torch.nn.Module, example: BranchedPrompt) -> torch.Tensor:
    """After each question. It sees the shared tokens and itself, just as when the editor asks it alone."""
    like = next(model.parameters())
    sizes = torch.tensor(example.sizes, device=like.device)
    part = torch.repeat_interleave(sizes)
    seen = ((part == 0) | (part == part[:, None])).tril()
    logits: torch.Tensor = model(
        input_ids=torch.tensor([example.given], device=like.device),
        attention_mask=seen.to(like.dtype).log()[None, None],
        position_ids=seen.sum(dim=1)[None] - 1,
        logits_to_keep=sizes.cumsum(dim=0)[1:].cpu() - 1,
        use_cache=False,
    ).logits
    return logits[0].float().log_softmax(dim=-1)
