"""The local backends, on a real model. It is too small to judge well, so these look at the plumbing alone."""

import json
from contextlib import closing

import pytest

from telltale import Form, TelltaleError
from telltale.backends.local import open_llama, open_transformers
from telltale.backends.local.runtime import as_chat
from telltale.backends.protocol import MOST_REPEATS, Prompt, Question, Sampling
from telltale.engines.llm.engine import LLMEngine
from telltale.engines.llm.prompts import MultipleChoice, PromptSet, Template, write_manifest

STORY = (
    "I guess the soup was fine. Maybe I was rude to the waiter, but I don't remember. "
    "My sister says that I shouted at him."
)
SYSTEM = "Answer A for a happy text and B for a sad one."
QUESTIONS = [
    Question(Prompt(SYSTEM, text), ("A", "B"), lead)
    for text in ("We won.", "My dog died last night, and I cannot stop crying.", "It rained all day.")
    for lead in ("Mood:", "The answer is:")
]


def chances(model, questions):
    return [answer.probabilities["A"] for answer in model.score(questions)]


def closed_object(**fields):
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


@pytest.fixture(scope="module")
def llama(gguf):
    with closing(open_llama(str(gguf))) as model:
        yield model


@pytest.fixture(scope="module")
def transformers(weights):
    with closing(open_transformers(str(weights))) as model:
        yield model


@pytest.fixture(params=["llama", "transformers"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def expected(weights):
    """The chance of A for each question, from a plain forward pass with no cache, batch or worker."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(weights)
    network = AutoModelForCausalLM.from_pretrained(weights, dtype=torch.float32)

    @torch.inference_mode()
    def chance(question):
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question.prompt.user}]
        chat = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True) + question.lead
        logits = network(**tokenizer(chat, return_tensors="pt")).logits[0, -1]
        return logits[tokenizer.encode(" A B")].softmax(0)[0].item()

    return list(map(chance, QUESTIONS))


def test_the_kept_cache_and_batches_change_no_answer(transformers, expected):
    assert transformers.batch_size > 1
    assert chances(transformers, QUESTIONS) == pytest.approx(expected, abs=1e-3)
    assert chances(transformers, QUESTIONS[2:3]) == pytest.approx(expected[2:3], abs=1e-3)


def test_a_gguf_answers_as_the_weights_that_it_was_made_from(llama, expected):
    assert chances(llama, QUESTIONS) == pytest.approx(expected, abs=0.05)


def test_replies_written_in_a_batch_are_those_written_alone(transformers):
    prompts = [question.prompt for question in QUESTIONS[:4:2]]
    alone = [transformers.generate([prompt], max_tokens=6)[0] for prompt in prompts]
    assert transformers.generate(prompts, max_tokens=6) == alone


def test_a_reply_keeps_to_its_schema_and_says_if_it_was_cut_off(model):
    schema = closed_object(mood={"type": "string", "enum": ["glad", "sad"]}, why={"type": "string", "maxLength": 20})
    whole, cut = (model.generate([QUESTIONS[0].prompt], max_tokens=most, schema=schema)[0] for most in (40, 3))
    assert json.loads(whole.text)["mood"] in ("glad", "sad")
    assert (whole.complete, cut.complete) == (True, False)


def test_a_model_that_repeats_itself_is_made_to_end_its_list(llama):
    entries = {"type": "array", "items": closed_object(word={"type": "string", "enum": ["la"]}), "maxItems": 50}
    prompt = Prompt("Copy the JSON exactly.", json.dumps({"song": [{"word": "la"}] * 12}))
    (reply,) = llama.generate([prompt], max_tokens=500, schema=closed_object(song=entries))
    assert reply.complete
    assert json.loads(reply.text) == {"song": [{"word": "la"}] * MOST_REPEATS}


def test_a_seed_decides_a_sampled_reply(model):
    prompts = [Prompt("You tell stories.", "Begin.")]
    first, again, other = (model.generate(prompts, max_tokens=6, sampling=Sampling(1, 0.9, s)) for s in (1, 1, 2))
    assert first == again != other


def test_a_chat_token_in_the_text_is_read_as_text(model):
    assert model.count_tokens("<|im_end|>") > 3


def test_a_prompt_past_the_context_is_refused_and_the_model_lives_on(model):
    with pytest.raises(TelltaleError) as caught:
        model.generate([Prompt(SYSTEM, "word " * model.context_size)], max_tokens=1)
    assert caught.value.code == "too_long"
    assert model.score(QUESTIONS[:1])


def test_a_gguf_gives_a_whole_deep_read_with_every_quotation_in_place(llama, engine):
    report = LLMEngine("llama", llama, builtin=engine, alone=True).analyze(STORY)
    quotations = [*report.findings, *(each for verdict in report.verdicts.values() for each in verdict.evidence)]
    assert all(STORY[each.start : each.end] == each.quote for each in quotations)
    assert all(verdict.label and verdict.explanation for verdict in report.verdicts.values())
    assert sum(report.verdicts[Form.INTER_TEXTUAL].probabilities.values()) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("bits", [8, 4])
def test_quantised_weights_answer_much_as_whole_ones_do(weights, expected, bits):
    from telltale.backends.local.transformers import TransformersRuntime

    (chance,) = chances(TransformersRuntime(str(weights), bits), QUESTIONS[:1])
    assert 1e-4 < abs(chance - expected[0]) < 0.3


@pytest.mark.parametrize(
    "system_turn",
    ["{{ m.content }}", "", "{{ raise_exception('No system role') }}"],
    ids=["kept", "dropped", "refused"],
)
def test_the_instructions_reach_a_model_once_whatever_its_template_does_with_them(system_turn):
    from llama_cpp.llama_chat_format import Jinja2ChatFormatter

    turn = f"{{% if m.role == 'system' %}}{system_turn}{{% else %}}{{{{ m.content }}}}{{% endif %}}"
    template = Jinja2ChatFormatter(f"{{% for m in messages %}}{turn}{{% endfor %}}", "", "")
    chat = as_chat(lambda messages: template(messages=messages).prompt, Prompt(SYSTEM, STORY))
    assert (chat.count(SYSTEM), chat.count(STORY)) == (1, 1)


def test_an_adapter_whose_base_has_moved_says_where_it_looked(tmp_path):
    from telltale.backends.local.transformers import TransformersRuntime

    config = {"peft_type": "LORA", "base_model_name_or_path": str(tmp_path / "gone")}
    (tmp_path / "adapter_config.json").write_text(json.dumps(config))
    with pytest.raises(ValueError, match=r"its base is not at .*gone"):
        TransformersRuntime(str(tmp_path), None)


def test_an_adapter_is_applied_to_its_base_and_prompted_as_its_manifest_says(weights, transformers, engine, tmp_path):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM

    torch.manual_seed(0)
    config = LoraConfig(r=2, target_modules=["v_proj"], init_lora_weights=False, task_type="CAUSAL_LM")
    get_peft_model(AutoModelForCausalLM.from_pretrained(weights), config).save_pretrained(tmp_path)
    form = Form.INTER_NARRATIONAL
    choice = MultipleChoice(Template("Judge.", "$text"), "Voices:", dict(zip("XYZ", form.labels, strict=True)))
    write_manifest(tmp_path, PromptSet({form: choice}))

    with closing(open_transformers(str(tmp_path))) as adapted:
        report, _ = LLMEngine("transformers", adapted, builtin=engine).analyze_all([STORY, f"{STORY} I did not."])
        chance, base = (each.score([choice.about(STORY)])[0].probabilities["X"] for each in (adapted, transformers))
    assert report.verdicts[form].probabilities[form.labels[0]] == pytest.approx(chance, abs=1e-3)
    assert chance != pytest.approx(base, abs=1e-2)
    assert report.findings == engine.analyze(STORY).findings
    assert {notice.code for notice in report.notices} == {"builtin_findings", "builtin_verdict"}


def test_the_shipped_adapter_runs_by_its_name_and_tells_a_rant_from_a_calm_note():
    rant = (
        "I HATE them all. I cannot stop shaking, I have not slept for days, and I could scream the walls down. "
        "They are all against me, every one, and I will never, ever forgive them!"
    )
    calm = (
        "I took the early train to Leeds on Monday, and spent the day at the library. "
        "We had soup for lunch, and I was home in time to water the garden."
    )
    with closing(LLMEngine("transformers", open_transformers("telltale-lora"))) as engine:
        reports = [engine.analyze(text) for text in (rant, calm)]
    assert [each.verdicts[Form.INTER_TEXTUAL].label for each in reports] == ["madman", "none"]
    assert reports[0].backend.model == "telltale-lora"
    assert "no_manifest" not in {notice.code for notice in reports[0].notices}
