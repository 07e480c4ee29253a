"""Files as each release wrote them. A later release adds files here, and changes none."""

import shutil
from pathlib import Path

from telltale import Form, Label
from telltale.backends.protocol import Prompt, Question
from telltale.engines.llm.prompts import read_manifest
from telltale.models.store import ModelStore
from telltale.settings import Choice, Settings, open_settings

HERE = Path(__file__).parent


def test_engine_settings_of_version_1_open(tmp_path):
    shutil.copy(HERE / "engines-1.json", tmp_path / "engines.json")
    saved = Choice("openai", "big", "https://llm.example/v1"), Choice("transformers", "/models/tuned:4bit")
    assert open_settings(tmp_path).refresh() == Settings(Choice("llama", "mine"), saved, ("https://llm.example/v1",))


def test_added_models_of_version_1_open(tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(HERE / "added-models-1.json", tmp_path / "models" / "added.json")
    assert ModelStore(tmp_path).find("mine").path == Path("/models/café.gguf")


def test_a_model_manifest_of_version_1_opens():
    prompts, form = read_manifest(HERE / "model-manifest-1.json"), Form.INTER_NARRATIONAL
    assert prompts.forms[form].about("Hi.") == Question(
        Prompt("Judge the narrator.", "Text: Hi."), (*"ABC",), "Voices:"
    )
    assert prompts.forms[form].labels["B"] is Label.OTHER_CHARACTER_CONTRADICTION
    assert prompts.tics.system == "List the tics."
    assert prompts.reasons[form][Label.NONE].system == "Why neither?"
    assert prompts.rewrite is None
