"""The deep read in the real window."""

import pytest
from PySide6.QtWidgets import QFileDialog

pytest_plugins = ["tests.stand_ins"]

REVIEW = (
    "The soup was good, I guess. We sat by the window and watched the ferries come in, "
    "and I paid the bill with the last of my coins."
)


@pytest.fixture
def user(writer, user_of):
    writer.paste(REVIEW)
    return user_of(writer.window.deep_read)


def read_by(writer):
    return writer.panel.footnote.text().removeprefix("Read by ").partition(". Telltale")[0]


def test_built_in_local_and_api_are_switched_without_a_restart(writer, user, gguf, scripted_api, monkeypatch):
    assert read_by(writer) == "the built-in engine"

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(gguf), ""))
    user.use_own("GGUF")
    user.press("Use this model")
    assert user.read().backend.name == "llama"
    assert "smollm2" in read_by(writer).lower()

    user.use_server(scripted_api.url)
    assert user.read().backend.name == "openai"
    assert "scripted" in read_by(writer)

    user.pick("Engine", "Built-in")
    assert (read_by(writer), writer.highlights) == ("the built-in engine", ["I guess"])


def test_highlights_stay_during_a_read_and_typing_sends_nothing(writer, user, scripted_api):
    user.use_server(scripted_api.url)
    user.read()
    sent = len(scripted_api.requests)
    writer.type("Well. ", at=0)
    writer.wait()
    assert len(scripted_api.requests) == sent
    assert "changed since the deep read" in writer.panel.notes.text()

    scripted_api.play(scripted_api.hang)
    user.press("Deep read")
    user.until(scripted_api.waiting.is_set)
    assert writer.highlights == ["I guess"]


def test_a_deep_read_loads_no_second_copy_of_the_built_in_model(writer, user, scripted_api, monkeypatch):
    monkeypatch.delattr("telltale.engines.builtin.engine.BuiltinEngine.load")
    user.use_server(scripted_api.url)
    assert user.read().backend.name == "openai"


def test_a_failed_read_says_whose_results_are_on_screen(writer, user, scripted_api):
    scripted_api.play(scripted_api.fail(401))
    user.use_server(scripted_api.url, "wrong")
    assert user.read() is None
    assert "did not accept the key" in writer.news
    assert "built-in engine’s" in writer.news


def test_a_rewrite_replaces_its_sentence_only_when_accepted(writer, user, scripted_api):
    user.use_server(scripted_api.url)
    writer.window.page.step(forward=True)
    writer.click(writer.card.rewrite)
    writer.until(lambda: writer.card.boxes[0].toPlainText() == "The soup was good.")
    assert writer.editor.text() == REVIEW
    writer.click(writer.card.apply)
    assert writer.editor.text() == REVIEW.replace(", I guess", "")
