"""Train the reader and the judge together, on spans, evidence and verdicts."""

import logging
import math
import time
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import PreTrainedTokenizerBase, get_linear_schedule_with_warmup

from telltale.engines.builtin.layout import TICS, TRAITS, pooling
from telltale.taxonomy import MODELLED_FORMS, Tic
from telltale_training.builtin.examples import Example, Window, make_examples
from telltale_training.builtin.network import Judge, Reader
from telltale_training.builtin.recipe import Recipe
from telltale_training.corpus import Passage

log = logging.getLogger(__name__)

_WINDOWS_AT_ONCE = 3
# A hedge is a word or two and the other tics are clauses, so by word pieces hedges would hardly count.
_TIC_WEIGHTS = torch.tensor([3.0 if tic is Tic.HEDGING else 1.0 for tic in TICS])
_POSITIVE_WEIGHT = torch.tensor(2.5)


def finetune(passages: Sequence[Passage], tokenizer: PreTrainedTokenizerBase, recipe: Recipe) -> tuple[Reader, Judge]:
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    examples = make_examples(passages, tokenizer.backend_tokenizer, recipe)
    reader = Reader(recipe, tokenizer).train()
    judge = Judge(reader.width)
    encoder = [weight for weight in reader.encoder.parameters() if weight.requires_grad]
    heads = [*reader.tics.parameters(), *judge.parameters()]
    optimizer = torch.optim.AdamW(
        [{"params": encoder, "lr": recipe.encoder_rate}, {"params": heads, "lr": recipe.head_rate}], fused=True
    )
    batches = math.ceil(len(examples) / recipe.batch_size)
    schedule = get_linear_schedule_with_warmup(optimizer, batches // 4, batches * recipe.epochs)

    for epoch in range(1, recipe.epochs + 1):
        started, losses = time.monotonic(), []
        for indices in np.array_split(random.permutation(len(examples)), batches):
            batch = [examples[index] for index in indices]
            windows = [_roughen(example, tokenizer, recipe, random) for example in batch]
            outputs = iter(_read(reader, tokenizer, [window for own in windows for window in own]))
            parts = torch.stack(
                [
                    _losses(judge, example, own, [next(outputs) for _ in own])
                    for example, own in zip(batch, windows, strict=True)
                ]
            ).mean(dim=0)
            parts.sum().backward()
            torch.nn.utils.clip_grad_norm_([*encoder, *heads], 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(parts.detach().numpy())
        log.info(
            "Epoch %d of %d took %.0f s. Losses: spans %.3f, sentences %.3f, evidence %.3f, verdicts %.3f",
            *(epoch, recipe.epochs, time.monotonic() - started, *np.mean(losses, axis=0)),
        )
    return reader.eval(), judge.eval()


def _roughen(
    example: Example, tokenizer: PreTrainedTokenizerBase, recipe: Recipe, random: np.random.Generator
) -> list[Window]:
    """The example's windows with some word pieces masked, and now and then without articles."""
    dropped = tokenizer.convert_tokens_to_ids(["a", "an", "the"]) if random.random() < recipe.article_dropout else []
    windows = [window.keeping(np.flatnonzero(~np.isin(window.ids, dropped))) for window in example.windows]
    for window in windows:
        window.ids[random.random(len(window.ids)) < recipe.word_dropout] = tokenizer.mask_token_id
    return windows


def _read(reader: Reader, tokenizer: PreTrainedTokenizerBase, windows: Sequence[Window]) -> list[tuple[Tensor, Tensor]]:
    """Each window's vectors and tic scores. Windows of like length run together, which wastes little on padding."""
    order = sorted(range(len(windows)), key=lambda index: len(windows[index].ids))
    outputs = {}
    for start in range(0, len(order), _WINDOWS_AT_ONCE):
        members = order[start : start + _WINDOWS_AT_ONCE]
        rows = [torch.tensor([tokenizer.cls_token_id, *windows[i].ids, tokenizer.sep_token_id]) for i in members]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=tokenizer.pad_token_id)
        vectors, tics = reader(ids, ids != tokenizer.pad_token_id)
        for row, index in enumerate(members):
            pieces = slice(1, len(windows[index].ids) + 1)
            outputs[index] = vectors[row, pieces], tics[row, pieces]
    return [outputs[index] for index in range(len(windows))]


def _losses(
    judge: Judge, example: Example, windows: Sequence[Window], outputs: Sequence[tuple[Tensor, Tensor]]
) -> Tensor:
    """The losses on spans, sentences, evidence and verdicts, scaled to be of like size."""
    vectors, tics = (torch.cat(part) for part in zip(*outputs, strict=True))
    averages = pooling(np.concatenate([window.sentence for window in windows]), len(example.evidence))
    sentence_tics, evidence, traits = judge(torch.from_numpy(averages) @ vectors)

    def missed(scores: Tensor, marks: Tensor, weights: Tensor | None = None) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            scores, marks, weights, reduction="sum", pos_weight=_POSITIVE_WEIGHT
        )

    verdicts = torch.zeros(())
    for form in MODELLED_FORMS:
        scores = functional.pad(traits[[TRAITS.index(label) for label in form.labels[:-1]]], (0, 1))
        verdicts = verdicts + functional.cross_entropy(
            scores + torch.from_numpy(example.priors[form]), torch.from_numpy(example.verdicts[form])
        )
    return torch.stack(
        [
            missed(tics, torch.from_numpy(np.concatenate([window.tics for window in windows])), _TIC_WEIGHTS) / 60,
            missed(sentence_tics, torch.from_numpy(example.sentence_tics)) / 10,
            missed(evidence, torch.from_numpy(example.evidence), torch.from_numpy(example.evidence_weights)) / 12,
            verdicts / 2,
        ]
    )
