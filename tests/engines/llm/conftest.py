import json

import pytest

from telltale.backends.protocol import Answer, Reply
from telltale.engines.llm.engine import LLMEngine


class ScriptedModel:
    """A language model that finds nothing wrong until a test tells it what to say. A token is a word."""

    name = "scripted"
    manifest = None

    def __init__(self):
        self.context_size, self.concurrency, self.batch_size = 8192, 1, 1
        self.prompts, self.generated = [], 0
        self.letters = {}
        """The letter after each lead. Otherwise it is the last, which means none."""
        self.replies = {"tics": {"tics": []}, "quotes": {"quotes": [], "explanation": ""}}
        """By the first field asked for: the JSON, or a Reply."""
        self.on_prompt = lambda prompt: None

    def claim(self, quote, context="", tic="hedging", conflicts_with="", explanation="It sounds less than sure."):
        fields = {"context": context, "tic": tic, "conflicts_with": conflicts_with, "explanation": explanation}
        self.replies["tics"]["tics"].append({"quote": quote, **fields})

    def count_tokens(self, text):
        return len(text.split())

    def score(self, questions):
        answers = []
        for question in questions:
            self._read(question.prompt, 1)
            letter = self.letters.get(question.lead, question.letters[-1])
            rest = 0.1 / (len(question.letters) - 1)
            answers.append(Answer(letter, dict.fromkeys(question.letters, rest) | {letter: 0.9}))
        return answers

    def generate(self, prompts, *, max_tokens, schema=None, sampling=None):
        assert sampling is None
        replies = []
        for prompt in prompts:
            self._read(prompt, max_tokens)
            self.generated += 1
            reply = self.replies[schema["required"][0]]
            replies.append(reply if isinstance(reply, Reply) else Reply(json.dumps(reply)))
        return replies

    def close(self):
        pass

    def _read(self, prompt, reply_tokens):
        assert self.count_tokens(f"{prompt.system} {prompt.user}") + reply_tokens <= self.context_size
        self.prompts.append(prompt)
        self.on_prompt(prompt)


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def deep(model, engine):
    return LLMEngine("scripted", model, builtin=engine, alone=True)
