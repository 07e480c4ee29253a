"""Puts a script's questions to a model, about several texts at once, and remembers the answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from telltale.backends.local.hosted import HostedModel
from telltale.backends.protocol import Answer, BackendError, LanguageModel, Prompt, Schema
from telltale.engines.llm.bias import Chances, corrected, letter_bias
from telltale.engines.llm.manifest import read_manifest
from telltale.engines.llm.memory import Memory
from telltale.engines.llm.replies import Claim, Claims, Reason, Shape, claims_schema, parse, reason_schema
from telltale.engines.llm.script import Script, bundled_script
from telltale.taxonomy import Form, Label

_CHAT_TEMPLATE_TOKENS = 96
_FEWEST_TEXT_TOKENS = 128
_LONGEST_REPLY = 2048
_TOKENS_PER_CLAIM = 120
_WORDS_PER_CLAIM = 8


@dataclass(frozen=True)
class Opinion:
    """A model's answer on one form."""

    label: Label
    probabilities: Mapping[Label, float] | None

    @property
    def doubt(self) -> float:
        """How far the narrator is from sounding reliable."""
        return 1 - self.probabilities[Label.NONE] if self.probabilities else float(self.label is not Label.NONE)


class Reader:
    def __init__(self, model: LanguageModel, script: Script, bias: Mapping[Form, Chances] | None = None) -> None:
        self.script = script
        self._model = model
        self._bias = bias or {}
        self._memory = Memory()
        prompts = [template.fill(text="") for template in script.templates()]
        overhead = max((model.count_tokens(f"{each.system}\n{each.user}") for each in prompts), default=0)
        free = model.context_size - overhead - _CHAT_TEMPLATE_TOKENS
        writes = script.tics or script.reasons or script.rewrite
        self._reply_tokens = min(free * 3 // 5, _LONGEST_REPLY) if writes else 0
        self._text_tokens = free - self._reply_tokens
        if self._text_tokens < _FEWEST_TEXT_TOKENS:
            size = f"{model.context_size:,} tokens"
            raise BackendError("small_context", f"{model.name} takes {size} at once, too few for a deep read.")

    @classmethod
    def of(cls, model: LanguageModel) -> Self:
        """Prompt a trained model as it was trained. Correct an untrained one's bias, where all its logits are seen."""
        if not isinstance(model, HostedModel):
            return cls(model, bundled_script())
        if model.manifest:
            return cls(model, read_manifest(model.manifest))
        return cls(model, bundled_script(), letter_bias(model))

    def fits(self, text: str) -> bool:
        return len(text.encode()) < self._text_tokens or self._model.count_tokens(text) <= self._text_tokens

    def opinions(self, texts: Sequence[str], forms: Sequence[Form]) -> list[dict[Form, Opinion]]:
        questions = [self.script.forms[form].about(text) for text in texts for form in forms]
        answers = iter(self._memory.recall(questions, self._model.score))
        return [{form: self._opinion(form, next(answers)) for form in forms} for _ in texts]

    def most_claims(self, text: str) -> int:
        """How many tics the model may list for a text."""
        return max(min(len(text.split()) // _WORDS_PER_CLAIM + 2, self._reply_tokens // _TOKENS_PER_CLAIM), 1)

    def claims(self, texts: Sequence[str]) -> list[Sequence[Claim]]:
        assert self.script.tics
        prompts = [self.script.tics.fill(text=text) for text in texts]
        # A batch shares one grammar. Each list is then cut to what the text would have been allowed by itself.
        replies = self.write(prompts, claims_schema(max(map(self.most_claims, texts), default=1)), Claims)
        return [reply.tics[: self.most_claims(text)] for text, reply in zip(texts, replies, strict=True)]

    def reasons(self, form: Form, verdicts: Sequence[tuple[str, Label]]) -> list[Reason]:
        """The grounds for each text's label."""
        prompts = [self.script.reasons[form][label].fill(text=text) for text, label in verdicts]
        reasons = zip(prompts, self.write(prompts, reason_schema(), Reason), strict=True)
        # A weak model may hand back our description of the explanation in place of one.
        return [replace(own, explanation="") if own.explanation in asked.user else own for asked, own in reasons]

    def write(self, prompts: Sequence[Prompt], schema: Schema, shape: type[Shape]) -> list[Shape]:
        def ask(unanswered: list[Prompt]) -> list[Shape]:
            replies = self._model.generate(unanswered, max_tokens=self._reply_tokens, schema=schema)
            return [parse(reply, shape) for reply in replies]

        return self._memory.recall(prompts, ask)

    def _opinion(self, form: Form, answer: Answer) -> Opinion:
        labels = self.script.forms[form].labels
        if answer.probabilities is None:
            return Opinion(labels[answer.letter], None)
        chances = corrected(answer.probabilities, self._bias.get(form, {}))
        probabilities = {label: chances[letter] for letter, label in labels.items()}
        return Opinion(max(probabilities, key=probabilities.__getitem__), probabilities)
