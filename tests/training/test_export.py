import json
import subprocess
import sys

import pytest

from telltale.engines.llm.prompts import bundled_prompts
from telltale.errors import TelltaleError
from telltale.models.store import ModelStore
from telltale_training.cli import main
from telltale_training.corpus import STARTER, read_passages
from telltale_training.export import publish
from telltale_training.export.gguf import convert

pytestmark = pytest.mark.filterwarnings("ignore:llama_token_get_attr")  # llguidance calls it for every token.


def test_the_smoke_recipe_goes_through_gguf_into_telltale_check(tmp_path, unhosted):
    cuts = ["data.most_train=2", "data.most_words=125", "methods=[curriculum]", "analysis.enabled=false"]
    cuts += ["data.validation_share=0", "answers.runs=1", "export.gguf=[Q8_0]", "export.least_agreement=0"]
    text = (
        "I think the soup was cold, and maybe the bread was stale. The waiter said that I had asked for it that way, "
    )
    text += "but I never did, and I told him so twice."
    (tmp_path / "test.jsonl").write_text(json.dumps({"text": text, "domain": "review", "inter_textual": "R"}))
    out, settings = tmp_path / "run", [word for cut in cuts for word in ("--set", cut)]
    assert main(["run", "smoke", "--test", str(tmp_path / "test.jsonl"), "--out", str(out), *settings]) == 0

    files = json.loads((out / "results.json").read_text())["exports"][0]["files"]
    assert files["merged"]["largest_gap"] < 0.1
    assert files["Q8_0"]["largest_gap"] < 0.15
    check = ["check", "-", "--backend", "llama", "--model", files["Q8_0"]["added_as"], "--format", "json"]
    done = subprocess.run([sys.executable, "-m", "telltale_app", *check], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    (line,) = (out / "curriculum" / "inter_textual" / "checks" / "Q8_0.jsonl").read_text().splitlines()
    trained = list(json.loads(line)["probabilities"][0].values())
    verdict = report["verdicts"]["inter_textual"]["probabilities"]
    assert [verdict[label] for label in ("naif", "madman", "picaro", "clown", "none")] == pytest.approx(
        trained, abs=0.02
    )
    assert "builtin_findings" in [notice["code"] for notice in report["notices"]]


def test_a_gguf_whose_labels_differ_is_reported_and_kept_off_the_users_list(command, unhosted, monkeypatch):
    opinions = publish.opinions

    def spoilt(run, method, adapter, kind, opened):
        found = opinions(run, method, adapter, kind, opened)
        return [{letter: 1 - each[letter] for letter in each} for each in found] if kind == "Q4_K_M" else found

    monkeypatch.setattr(publish, "opinions", spoilt)
    results = command.run("methods=[fine_tuned]", "export.methods=[fine_tuned]", "export.gguf=[Q8_0, Q4_K_M]")
    files = results["exports"][0]["files"]
    assert files["merged"]["same"] == files["merged"]["labels"] == 8
    assert "differs from its adapter on 8 of 8 labels. It was not added" in results["warnings"][-1]
    assert [model.path for model in ModelStore().models() if not model.entry] == [command.out / files["Q8_0"]["path"]]
    sizes = [(command.out / files[kind]["path"]).stat().st_size for kind in ("Q4_K_M", "Q8_0")]
    assert sizes == sorted(set(sizes))


def test_a_model_with_a_sentencepiece_tokenizer_is_converted(tmp_path):
    import sentencepiece
    from llama_cpp import Llama
    from peft import LoraConfig, get_peft_model
    from transformers import LlamaTokenizer, Phi3Config, Phi3ForCausalLM

    base, texts = tmp_path / "base", (passage.text for passage in read_passages(STARTER))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = Phi3ForCausalLM(Phi3Config(vocab_size=400, pad_token_id=0, eos_token_id=2, **sizes))
    model.save_pretrained(base)
    options = {"vocab_size": 400, "model_type": "bpe", "byte_fallback": True, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=texts, model_prefix=base / "tokenizer", **options)
    LlamaTokenizer.from_pretrained(base).save_pretrained(base)
    get_peft_model(model, LoraConfig(target_modules=["qkv_proj"])).save_pretrained(tmp_path / "adapter")

    publish.merge(str(base), tmp_path / "adapter", bundled_prompts(), tmp_path / "merged")
    convert(tmp_path / "merged", tmp_path / "model.gguf", "f16")
    assert Llama(str(tmp_path / "model.gguf"), vocab_only=True, verbose=False).n_vocab() == 400


def test_the_users_own_llama_cpp_is_run_and_its_failure_is_quoted(tmp_path):
    (tmp_path / "convert_hf_to_gguf.py").write_text("raise NotImplementedError('unknown tokenizer')")
    with pytest.raises(TelltaleError, match="could not be converted to GGUF: NotImplementedError: unknown tokenizer"):
        convert(tmp_path, tmp_path / "model.gguf", "auto", tmp_path)
    assert not (tmp_path / "model.gguf").exists()
