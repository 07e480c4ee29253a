"""Puts questions to a model, about several texts at once, and remembers the answers."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import geometric_mean
from typing import Any, TypeVar

from telltale.backends.local.hosted import HostedModel
from telltale.backends.protocol import Answer, BackendError, LanguageModel, Prompt
from telltale.engines.llm.prompts import (
    bundled_prompts,
    bundled_task,
    conflict_questions,
    defused,
    known_pairs,
    read_manifest,
    restored,
)
from telltale.engines.llm.replies import (
    Claim,
    Claims,
    Conflict,
    Conflicts,
    Reason,
    Remark,
    Rewrite,
    Shape,
    parse,
    schema_of,
)
from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Label

Chances = Mapping[str, float]
Request = TypeVar("Request", bound=Hashable)
Result = TypeVar("Result")

_CHAT_TEMPLATE_TOKENS = 96
_FEWEST_TEXT_TOKENS = 128
_LONGEST_REPLY = 2048
_TOKENS_PER_CLAIM = 120
_WORDS_PER_CLAIM = 8
_MOST_CONFLICTS = 3
_REMEMBERED_ANSWERS = 2048


@dataclass(frozen=True)
class Opinion:
    """A model's answer on one form."""

    label: Label
    probabilities: Mapping[Label, float] | None

    @property
    def doubt(self) -> float:
        """How far the narrator is from sounding reliable."""
        return 1 - self.probabilities[Label.NONE] if self.probabilities else float(self.label is not Label.NONE)


class Prompter:
    def __init__(self, model: LanguageModel) -> None:
        manifest = model.manifest
        self.prompts = prompts = read_manifest(manifest) if manifest else bundled_prompts()
        self.lacks_manifest = not manifest and isinstance(model, HostedModel) and model.is_adapter
        self.is_trained = bool(manifest) or self.lacks_manifest
        self._model = model
        # An empty list for each request, which its answer fills. It holds the writer's text, so it is never stored.
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(_REMEMBERED_ANSWERS)(lambda _: [])
        blanks = [template.fill(text="") for template in prompts.templates()]
        overhead = max((model.count_tokens(f"{each.system}\n{each.user}") for each in blanks), default=0)
        free = model.context_size - overhead - _CHAT_TEMPLATE_TOKENS
        writes = prompts.tics or prompts.reasons or prompts.rewrite
        self._reply_tokens = min(free * 3 // 5, _LONGEST_REPLY) if writes else 0
        self._text_tokens = free - self._reply_tokens
        if self._text_tokens < _FEWEST_TEXT_TOKENS:
            size = f"{model.context_size:,} tokens"
            raise BackendError("small_context", f"{model.name} takes {size} at once, too few for a deep read.")

    @cached_property
    def tells_conflicts(self) -> bool:
        """Whether the model is right on a few known pairs. A small one finds a conflict in any two sentences."""
        return not self.is_trained and all(self.confirms(a, b) == conflict for a, b, conflict in known_pairs())

    def fits(self, text: str) -> bool:
        return len(text.encode()) < self._text_tokens or self._model.count_tokens(text) <= self._text_tokens

    def opinions(self, texts: Sequence[str], forms: Sequence[Form]) -> list[dict[Form, Opinion]]:
        bias = self._bias  # First, so that the texts are what a local model's cache is left with.
        questions = [self.prompts.forms[form].about(text) for text in texts for form in forms]
        answers = iter(self._recall(questions, self._model.score))
        return [{form: self._opinion(form, next(answers), bias.get(form, {})) for form in forms} for _ in texts]

    def most_claims(self, text: str) -> int:
        """How many tics the model may list for a text."""
        return max(min(len(text.split()) // _WORDS_PER_CLAIM + 2, self._reply_tokens // _TOKENS_PER_CLAIM), 1)

    def claims(self, texts: Sequence[str]) -> list[Sequence[Claim]]:
        assert self.prompts.tics
        prompts = [self.prompts.tics.fill(text=text) for text in texts]
        # A batch shares one grammar. Each list is then cut to what the text would have been allowed by itself.
        replies = self._write(prompts, Claims, tics={"maxItems": max(map(self.most_claims, texts), default=1)})
        return [reply.tics[: self.most_claims(text)] for text, reply in zip(texts, replies, strict=True)]

    def reasons(self, form: Form, verdicts: Sequence[tuple[str, Label]]) -> list[Reason]:
        """The grounds for each text's label."""
        prompts = [self.prompts.reasons[form][label].fill(text=text) for text, label in verdicts]
        reasons = zip(prompts, self._write(prompts, Reason), strict=True)
        # A weak model may hand back our description of the explanation in place of one.
        return [replace(own, explanation="") if own.explanation in asked.user else own for asked, own in reasons]

    def remarks(self, marks: Sequence[tuple[str, str, str]]) -> list[str]:
        """A sentence on each mark, which is given as a text, the marked words and the mark's name."""
        task = bundled_task("remark")
        prompts = [task.fill(text=text, quote=defused(quote), name=name.lower()) for text, quote, name in marks]
        return ["" if each.explanation in task.user else each.explanation for each in self._write(prompts, Remark)]

    def conflicts(self, texts: Sequence[str]) -> list[Sequence[Conflict]]:
        prompts = [bundled_task("conflicts").fill(text=text) for text in texts]
        replies = self._write(prompts, Conflicts, pairs={"maxItems": _MOST_CONFLICTS})
        return [reply.pairs[:_MOST_CONFLICTS] for reply in replies]

    def confirms(self, first: str, second: str) -> bool:
        """Whether two statements conflict. It is asked with the letters both ways round, and must say so twice."""
        return [each.letter for each in self._recall(conflict_questions(first, second), self._model.score)] == [*"AB"]

    def rewrite(self, sentence: str) -> str:
        """Nothing, if the model ran on to the limit."""
        if self.prompts.rewrite is None:
            raise TelltaleError("no_rewrite", "This model was not trained to rewrite. Choose another model.")
        if not self.fits(sentence):
            raise TelltaleError("too_long", "This is too long for the model to rewrite. Choose one sentence.")
        prompt, longest = self.prompts.rewrite.fill(text=defused(sentence)), 2 * len(sentence) + 40
        (reply,) = self._write([prompt], Rewrite, rewrite={"maxLength": longest})
        return restored(" ".join(reply.rewrite.split()), sentence) if len(reply.rewrite) < longest else ""

    def _write(self, prompts: Sequence[Prompt], shape: type[Shape], **bounds: dict[str, Any]) -> list[Shape]:
        def ask(unanswered: list[Prompt]) -> list[Shape]:
            replies = self._model.generate(unanswered, max_tokens=self._reply_tokens, schema=schema_of(shape, **bounds))
            return [parse(reply, shape) for reply in replies]

        return self._recall(prompts, ask)

    def _recall(self, requests: Sequence[Request], ask: Callable[[list[Request]], Iterable[Result]]) -> list[Result]:
        """All that is not yet known is asked in one call."""
        slots = {request: self._slot(request) for request in requests}
        if unanswered := [request for request, slot in slots.items() if not slot]:
            for request, answer in zip(unanswered, ask(unanswered), strict=True):
                slots[request].append(answer)
        return [slots[request][0] for request in requests]

    @cached_property
    def _bias(self) -> Mapping[Form, Chances]:
        """An untrained model's is divided out, where all its logits are seen."""
        return letter_bias(self._model) if isinstance(self._model, HostedModel) and not self._model.manifest else {}

    def _opinion(self, form: Form, answer: Answer, bias: Chances) -> Opinion:
        labels = self.prompts.forms[form].labels
        if answer.probabilities is None:
            return Opinion(labels[answer.letter], None)
        weights = {label: answer.probabilities[letter] / bias.get(letter, 1) for letter, label in labels.items()}
        probabilities = {label: weight / math.fsum(weights.values()) for label, weight in weights.items()}
        return Opinion(max(probabilities, key=probabilities.__getitem__), probabilities)


def letter_bias(model: LanguageModel) -> dict[Form, Chances]:
    """A model's liking for some letters, whatever they stand for.

    The usual probe, an empty text, would take a good model's correct "none" for bias. Here one text is asked about
    with each label under each letter once, so meaning cancels and liking is left.
    """
    asked = [
        (form, choice.about("I walked home."))
        for rotation in reversed(range(max(len(form.labels) for form in Form)))  # The real key stays in the cache.
        for form, choice in bundled_prompts(rotation).forms.items()
        if rotation < len(form.labels)
    ]
    rounds: dict[Form, list[Chances]] = {form: [] for form in Form}
    for (form, _), answer in zip(asked, model.score([question for _, question in asked]), strict=True):
        rounds[form].append(answer.probabilities or {})
    return {
        form: {letter: geometric_mean(max(each[letter], 1e-30) for each in own) for letter in own[0]}
        for form, own in rounds.items()
    }
