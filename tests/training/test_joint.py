import json
from dataclasses import replace

import jsonschema
import pytest

from telltale.backends.protocol import Answer, Reply
from telltale.engines.llm.engine import LLMEngine
from telltale.engines.llm.prompts import bundled_prompts, read_manifest
from telltale.taxonomy import MODELLED_FORMS, Form, Label
from telltale.text.ranges import Range
from telltale_training.corpus import STARTER, read_passages
from telltale_training.methods.demonstrations import joint_demonstrations
from telltale_training.methods.lora import encode
from telltale_training.prompts import joint_prompts

PASSAGES = read_passages(STARTER)
PROMPTS = joint_prompts(PASSAGES, list(Form))


class Pupil:
    """A model that has learnt its demonstrations by heart, and has no answer to anything else."""

    name, context_size, concurrency, batch_size, manifest = "pupil", 32_000, 1, 1, None

    def __init__(self, demonstrations):
        self._answers = {(shown.prompt, shown.lead): shown.answer for shown in demonstrations}

    def count_tokens(self, text):
        return len(text) // 4

    def score(self, questions):
        return [Answer(self._answers[each.prompt, each.lead].strip(), None) for each in questions]

    def generate(self, prompts, *, max_tokens, schema):
        replies = [Reply(self._answers[prompt, ""]) for prompt in prompts]
        for reply in replies:
            jsonschema.validate(json.loads(reply.text), schema)
        return replies


@pytest.mark.parametrize("passage", PASSAGES[::9], ids=lambda passage: passage.id)
def test_a_model_that_learns_its_demonstrations_makes_the_editor_show_the_annotations(passage, engine):
    pupil = Pupil(joint_demonstrations(PROMPTS, passage))
    report = LLMEngine("pupil", pupil, builtin=engine, alone=True).analyze(passage.text)
    found = [(finding.tic, Range(finding.start, finding.end)) for finding in report.findings]
    assert len(found) == len(passage.tics)
    assert all(any(tic is other and span.overlaps(place) for other, place in found) for tic, span in passage.tics)
    for form in MODELLED_FORMS:
        verdict = report.verdicts[form]
        assert verdict.label is passage.labels[form]
        if verdict.label is not Label.NONE:
            assert verdict.explanation.startswith(passage.reasons[form])
            assert any(span.overlaps(verdict.evidence[0]) for span in passage.evidence[form])


def test_the_tokens_trained_on_are_those_that_the_backend_feeds_the_model(tiny_llama, monkeypatch):
    from transformers import AutoTokenizer

    from telltale.backends.local.transformers import TransformersRuntime
    from telltale.backends.protocol import Question

    runtime, fed = TransformersRuntime(str(tiny_llama), None), []
    read = runtime.next_logits
    monkeypatch.setattr(runtime, "next_logits", lambda rows: fed.extend(rows) or read(rows))
    model, tokenizer = runtime, AutoTokenizer.from_pretrained(tiny_llama)
    for shown in joint_demonstrations(PROMPTS, PASSAGES[0]):
        if shown.lead:
            model.score([Question(shown.prompt, ("A", "B"), shown.lead)])
        else:
            model.generate([shown.prompt], 1, None, None)
        example = encode(tokenizer, "", shown)
        assert example.given == fed[-1]
        assert tokenizer.decode(example.wanted) == shown.answer + tokenizer.eos_token


def test_data_with_labels_only_makes_a_model_that_claims_no_more():
    bare = [replace(passage, tics=(), evidence={}, reasons={}) for passage in PASSAGES]
    prompts = joint_prompts(bare, list(Form))
    assert (prompts.tics, prompts.reasons) == (None, {})
    assert len(list(joint_demonstrations(prompts, bare[0]))) == 3


def test_an_8_bit_joint_adapter_is_merged_into_16_bits_with_the_editors_prompts(command, unhosted):
    from safetensors import safe_open

    command.data = STARTER
    results = command.run(
        *("bits=8", "methods=[fine_tuned]", f"forms=[{', '.join(Form)}]", "data.domains=[review]"),
        *("data.most_train=3", "data.most_validation=1", "data.most_test=1"),
        *("tuning.joint=true", "tuning.epochs=1", "tuning.targets=all-linear"),
        *("export.methods=[fine_tuned]", "export.sample=2"),
    )
    merged = command.out / "fine_tuned" / "joint" / "merged"
    prompts, editors = read_manifest(merged / "telltale.json"), bundled_prompts()
    assert (prompts.forms, prompts.tics) == (editors.forms, editors.tics)
    assert prompts.reasons
    with safe_open(merged / "model.safetensors", "pt") as weights:
        assert {weights.get_slice(name).get_dtype() for name in weights.keys()} == {"F16"}  # noqa: SIM118
    assert list(results["scores"]) == list(Form)
    assert results["exports"][0]["files"]["merged"]["labels"] == 6
    assert "| Lists tics | Yes |" in (merged / "README.md").read_text(encoding="utf-8")
