"""Tiny models with random weights and a real tokenizer: everything about a run but the quality of its answers."""

import json
import pkgutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from telltale.taxonomy import Form
from telltale_training.cli import main

SMALL = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def _tiny(folder, weights, kind, model_type, **settings):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(weights)
    config = transformers.AutoConfig.for_model(model_type, vocab_size=len(tokenizer), **SMALL, **settings)
    transformers.set_seed(0)
    getattr(transformers, kind).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory, weights):
    settings = {"tie_word_embeddings": True, "max_position_embeddings": 4096, "initializer_range": 0.2}
    return _tiny(tmp_path_factory.mktemp("llama"), weights, "AutoModelForCausalLM", "llama", **settings)


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory, weights):
    tokens = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id", "cls_token_id", "sep_token_id"), 0)
    return {
        name: _tiny(tmp_path_factory.mktemp(name), weights, "AutoModel", name, max_position_embeddings=64, **tokens)
        for name in ("bert", "modernbert")
    }


class _Unhosted:
    """A local backend in this process. A worker would import torch afresh, for several seconds each time."""

    concurrency = 1

    def __init__(self, name, runtime, *arguments):
        self.name, self._runtime, self._arguments, self._model = name, runtime, arguments, None

    def generate(self, prompts, *, max_tokens, schema=None, sampling=None):
        return self._loaded().generate(prompts, max_tokens, schema, sampling)

    def score(self, questions):
        return self._loaded().score(questions)

    def close(self):
        self._model = None

    def _loaded(self):

        self._model = self._model or pkgutil.resolve_name(self._runtime)(*self._arguments)
        return self._model


@pytest.fixture
def unhosted(monkeypatch):
    monkeypatch.setattr("telltale.backends.local.HostedModel", _Unhosted)


@pytest.fixture
def rows():
    """Twenty passages from ten books, and four reviews. Each says its own number, and the labels go round."""

    def row(number):
        return {
            "id": f"p{number}",
            "domain": "fiction" if number < 20 else "review",
            "source": f"book-{number // 2}",
            "text": f"I walked to house number {number} and I waited there.",
            "labels": {form: form.labels[number % len(form.labels)] for form in Form},
        }

    return [row(number) for number in range(24)]


@pytest.fixture
def write_rows(tmp_path):
    def write(rows, name="data.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@dataclass
class Command:
    """`telltale-train run` on one form, with nothing switched on that a test does not ask for."""

    recipe: Path
    data: Path
    out: Path

    def arguments(self, *changes, flags=()):
        settings = [word for change in changes for word in ("--set", change)]
        return [str(each) for each in ("run", self.recipe, "--data", self.data, "--out", self.out, *settings, *flags)]

    def status(self, *changes, flags=()):
        return main(self.arguments(*changes, flags=flags))

    def run(self, *changes, flags=()):
        assert self.status(*changes, flags=flags) == 0
        return self.read("results.json")

    def read(self, name):
        text = (self.out / name).read_text()
        return [json.loads(line) for line in text.splitlines()] if name.endswith(".jsonl") else json.loads(text)


@pytest.fixture
def command(tmp_path, tiny_llama, rows, write_rows):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"""
        model = '{tiny_llama}'
        bits = 16
        forms = ["inter_textual"]
        answers = {{ runs = 2, decoding = "letters" }}
        tuning = {{ epochs = 2, learning_rate = 0.01, accumulation = 2, checkpoint_steps = 2 }}
        analysis = {{ enabled = false }}
        export = {{ methods = [], gguf = [] }}
    """)
    return Command(recipe, write_rows(rows), tmp_path / "out")


@pytest.fixture
def server(scripted_api):
    """The settings that send prompts to a scripted server."""
    return ("prompting.backend=openai", "prompting.model=scripted", f"prompting.base_url={scripted_api.url}")


@pytest.fixture
def counter(scripted_api, server):
    """The same, with a server that finds one candidate in an even-numbered passage and three in an odd one."""

    def count(http, body):
        odd = int(body["messages"][-1]["content"].rpartition("house number ")[2].split()[0]) % 2
        scripted_api.say(json.dumps({"A": 4, "B": odd, "C": 2 * odd, "D": 0}))(http, body)

    scripted_api.play(count)
    return server
