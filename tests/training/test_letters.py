import math

import pytest

from telltale.engines.llm.prompts import read_manifest
from telltale.taxonomy import Form, Label
from telltale_training.corpus import STARTER, Passage, read_passages
from telltale_training.methods.letters import Targets, letter_loss
from telltale_training.methods.lora import examples
from telltale_training.prompts import read_prompts
from telltale_training.recipe import Method, Recipe, TuningSettings
from telltale_training.run import Run
from telltale_training.splits import Splits

PERSONA = Form.INTER_TEXTUAL


def passage(domain, label, *also):
    return Passage("", domain, "", "", {PERSONA: label}, also=also)


def test_a_share_of_the_target_goes_to_the_other_labels_of_the_same_form():
    mixed = passage("blog", Label.NAIF, Label.CLOWN, Label.PICARO, Label.NAIF, Label.SAME_CHARACTER_OVER_TIME)
    targets = Targets([mixed], TuningSettings(balance=0))
    assert targets.of(mixed, PERSONA) == pytest.approx({Label.NAIF: 0.8, Label.CLOWN: 0.1, Label.PICARO: 0.1})
    assert targets.of(passage("blog", Label.NONE), PERSONA) == {Label.NONE: 1}


def test_a_label_weighs_more_only_in_a_domain_where_it_is_rare():
    labels = {"review": [Label.NONE] * 95 + [Label.MADMAN] * 20, "fiction": [Label.NONE, Label.MADMAN] * 20}
    targets = Targets([passage(domain, each) for domain in labels for each in labels[domain]], TuningSettings())
    for domain, ratio in (("review", 2), ("fiction", 1)):
        madman, none = (targets.of(passage(domain, each), PERSONA)[each] for each in (Label.MADMAN, Label.NONE))
        assert madman / none == pytest.approx(ratio)


def test_one_reading_gives_the_loss_of_the_three_questions_as_the_backend_asks_them(tiny_llama, tmp_path, monkeypatch):
    from transformers import AutoModelForCausalLM

    from telltale.backends.local.decoding import softmax
    from telltale.backends.local.transformers import TransformersRuntime

    recipe = Recipe(
        model=str(tiny_llama), methods=["fine_tuned"], tuning={"joint": True, "letters": True, "balance": 0}
    )
    text = next(each for each in read_passages(STARTER) if not each.also)
    run = Run(recipe, Splits([text], [], []), read_prompts(recipe, [text]), tmp_path)
    runtime, asked, losses = TransformersRuntime(str(tiny_llama), None), [], []
    read = runtime.next_logits
    monkeypatch.setattr(runtime, "next_logits", lambda rows: asked.extend(rows) or read(rows))
    for form, choice in run.manifest(Method.FINE_TUNED, "joint").forms.items():
        runtime.score([run.question(Method.FINE_TUNED, form, text)])
        (token,) = runtime.encode(next(letter for letter, each in choice.labels.items() if each is text.labels[form]))
        losses.append(-math.log(softmax(read(asked[-1:])[0])[token]))

    batch = examples(run, Method.FINE_TUNED, "joint", [text])
    assert len(batch[0].given) < len(asked[0]) + 30
    loss = letter_loss(AutoModelForCausalLM.from_pretrained(tiny_llama), batch)
    assert loss.item() == pytest.approx(sum(losses) / 3, abs=1e-4)


def test_a_batch_has_the_mean_loss_of_its_passages(tiny_llama, tmp_path):
    from transformers import AutoModelForCausalLM

    recipe = Recipe(model=str(tiny_llama), methods=["fine_tuned"], tuning={"joint": True, "letters": True})
    texts = read_passages(STARTER)[:3]
    run = Run(recipe, Splits(texts, [], []), read_prompts(recipe, texts), tmp_path)
    model, batch = AutoModelForCausalLM.from_pretrained(tiny_llama), examples(run, Method.FINE_TUNED, "joint", texts)
    assert len({len(each.given) for each in batch}) == 3
    alone = [letter_loss(model, [each]).item() for each in batch]
    assert letter_loss(model, batch).item() == pytest.approx(sum(alone) / 3, abs=1e-5)


def test_an_adapters_folder_says_how_to_ask_it_and_spares_the_frozen_layers(command, unhosted):
    from safetensors.numpy import load_file

    settings = ("tuning.joint=true", "tuning.letters=true", "tuning.frozen_layers=1", f"forms=[{', '.join(Form)}]")
    results = command.run("methods=[fine_tuned]", "tuning.epochs=1", *settings)
    folder = command.out / "fine_tuned" / "joint" / "stage-1"
    prompts = read_manifest(folder / "telltale.json")
    assert (list(prompts.forms), prompts.tics) == (list(Form), None)
    assert len(prompts.forms[PERSONA].template.user) < 20
    assert all(".layers.1." in name for name in load_file(folder / "adapter_model.safetensors"))
    assert all(results["scores"][form]["fine_tuned"]["log_loss"] for form in Form)
