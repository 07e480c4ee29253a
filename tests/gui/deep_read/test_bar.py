import json
import signal
import subprocess
import sys
import threading

import pytest
from keyring.errors import NoKeyringError
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLabel, QLineEdit, QWidget

from telltale import Form
from telltale.backends.local.hosted import HostedModel
from telltale.endpoints import OPENAI_MODEL, Endpoint

pytest_plugins = ["tests.stand_ins"]


@pytest.fixture
def api(scripted_api):
    return scripted_api


@pytest.fixture
def far_api(api, monkeypatch):
    """The scripted server, taken for one on another computer."""
    monkeypatch.setattr(Endpoint, "is_local", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return api


@pytest.fixture
def user(start):
    return start()


def test_with_no_model_a_deep_read_and_a_rewrite_say_what_they_need(user):
    user.press("Deep read")
    assert "A deep read needs a language model." in user.shown
    user.see("was found running")
    user.press("Close")
    user.bar.rewrite("Good soup, I guess.")
    assert "A rewrite needs a language model." in user.shown


def test_a_running_server_is_found_tried_and_used_and_is_given_no_key_unasked(api, user, monkeypatch):
    api.models = [{"id": "nomic-embed-text"}, {"id": "scripted", "max_model_len": 8192}]
    monkeypatch.setenv("TELLTALE_SERVERS", api.url)
    monkeypatch.setenv("TELLTALE_API_KEY", "secret")
    user.press("Deep read")
    user.see("nothing to download")
    assert "nomic-embed-text" not in user.offered
    assert "secret" not in str(api.requests)
    api.play(api.say("Hello there."))
    user.press("Use this model")
    user.see("not in the form asked for")
    api.play(api.agree)
    user.press("Use this model")
    assert user.read().backend.model == "scripted"
    user.use_own("Server")
    assert user.control("Context size").text() == "8192"


def test_a_key_is_tried_before_it_is_kept(api, user, memory_keyring, monkeypatch):
    for module in ("offers", "set_up_dialog"):
        monkeypatch.setattr(f"telltale_app.gui.deep_read.{module}.OPENAI_URL", api.url)
    api.play(api.fail(401), api.agree)
    user.press("Deep read")
    user.select(OPENAI_MODEL)
    user.type("API key", "wrong")
    user.press("Use this model")
    user.see("did not accept the key")
    assert not memory_keyring.keys
    user.type("API key", "right")
    user.press("Use this model")
    user.until(lambda: memory_keyring.keys == {api.url: "right"})


def test_a_cloud_model_behind_a_server_here_needs_a_yes(api, user, start):
    user.use_server(api.url, model="big:120b-cloud")
    assert "at ollama.com" in user.shown
    user.press("Deep read")
    assert not api.requests
    user.press("Send")
    user.until(lambda: user.reports)
    assert start().read()


def test_the_model_can_be_asked_alone_and_that_is_remembered(api, user, start):
    user.use_server(api.url)
    assert user.read().findings
    user.set_up("alone")
    assert not user.read().findings
    assert not start().read().findings


def test_a_server_is_set_up_reads_and_is_remembered(api, user, start, home, memory_keyring):
    user.use_server(api.url, " test-key ")
    user.until(lambda: memory_keyring.keys)
    assert not api.requests
    assert start().read().backend.name == "openai"
    assert {each.headers["authorization"] for each in api.requests} == {"Bearer test-key"}
    assert not any(b"test-key" in file.read_bytes() for file in home.rglob("*.json"))
    assert threading.main_thread() not in memory_keyring.threads


def test_without_a_keyring_the_key_works_until_the_app_closes(api, start, memory_keyring):
    memory_keyring.fault = NoKeyringError()
    user = start()
    user.use_server(api.url, "test-key")
    user.until(lambda: user.notes)
    assert "will not be kept" in user.notes[0]
    assert user.read()
    assert api.requests[-1].headers["authorization"] == "Bearer test-key"


def test_text_leaves_the_computer_only_after_a_yes(far_api, user, start):
    user.use_server(far_api.url)
    assert "at 127.0.0.1" in user.shown
    for send in (lambda: user.press("Deep read"), lambda: user.bar.rewrite("Good soup, I guess.")):
        send()
        assert far_api.url in user.shown
        assert "not encrypted" in user.shown
        user.qtbot.keyClick(user.front, Qt.Key.Key_Return)
        assert user.control("Deep read")
    assert not far_api.requests
    user.press("Deep read")
    user.press("Send")
    user.until(lambda: user.reports)
    assert start().read()


def test_forgetting_a_server_takes_its_key_and_consent_along(far_api, user, memory_keyring):
    user.use_server(far_api.url, "test-key")
    user.press("Deep read")
    user.press("Send")
    user.until(lambda: user.reports and memory_keyring.keys)
    user.set_up("Forget")
    with user.qtbot.waitSignal(user.bar.cleared):
        user.press("Forget")
    user.until(lambda: not memory_keyring.keys)
    user.use_server(far_api.url)
    user.press("Deep read")
    assert user.control("Send")


def test_a_second_window_neither_brings_back_a_consent_nor_erases_an_engine(far_api, user, start):
    user.use_server(far_api.url)
    user.press("Deep read")
    user.press("Send")
    user.until(lambda: user.reports)
    other = start()
    user.set_up("Forget")
    user.press("Forget")
    user.use_own("Transformers")
    user.type("Folder or hub id", "mine")
    user.press("Use these weights")

    other.press("Deep read")
    other.press("Do not send")
    other.pick("Engine", "Built-in")
    engines = start().control("Engine")
    assert [engines.itemText(row) for row in range(engines.count())] == ["Built-in", "mine"]


def test_stop_hangs_up_and_the_next_read_works(api, user):
    api.play(api.hang)
    user.use_server(api.url)
    user.press("Deep read")
    user.until(api.waiting.is_set)
    user.press("Stop")
    assert user.control("Deep read")
    user.until(api.hung_up.is_set)
    api.play(api.agree)
    assert user.read()
    assert (len(user.reports), user.failures) == (1, [])


def test_a_failure_is_named_and_gives_no_report_and_no_other_engine(api, user):
    api.play(api.fail(401))
    user.use_server(api.url, "wrong")
    assert user.read() is None
    assert "did not accept the key" in user.failures[0]
    assert user.control("Engine").currentText().startswith("scripted")
    api.play(api.agree)
    user.use_server(api.url, "right")
    assert user.read()
    assert api.requests[-1].headers["authorization"] == "Bearer right"


def test_a_model_that_crashes_is_named_and_is_loaded_again_only_when_asked(user, start, monkeypatch, tmp_path):
    def crashing(name):
        loads.append(name)
        return HostedModel(name, "signal:raise_signal", signal.SIGILL)

    loads = []
    monkeypatch.chdir(tmp_path)  # A crash may leave a core file.
    monkeypatch.setattr("telltale.backends.local.open_transformers", crashing)
    user.use_own("Transformers")
    user.type("Folder or hub id", "mine")
    user.press("Use these weights")
    assert user.read() is None
    assert "built for another processor" in user.failures[0]
    assert start().control("Engine").currentText() == "mine"
    assert len(loads) == 1
    assert user.read() is None
    assert len(loads) == 2


def test_a_sentence_is_rewritten(api, user):
    user.use_server(api.url)
    user.bar.rewrite("The soup was good, I guess.")
    user.until(lambda: user.rewrites or user.failures)
    assert user.rewrites == [("The soup was good, I guess.", "The soup was good.")]


def test_an_empty_page_is_not_sent(api, start):
    user = start(" \n")
    user.use_server(api.url)
    user.press("Deep read")
    assert (user.notes, api.requests) == (["There is no text to check."], [])


def test_damaged_settings_are_reported_and_the_bar_still_starts(home, start):
    home.mkdir()
    (home / "engines.json").write_text("{")
    user = start()
    user.until(lambda: user.notes)
    assert "damaged" in user.notes[0]


def test_a_connection_test_lists_models_and_warns_of_a_shutdown(api, user):
    api.models = [{"id": "old", "shutdown_date": "2027-01-14"}, {"id": "new"}]
    user.use_own("Server")
    user.type("Address", api.url)
    user.type("Model", "")
    user.press("Test connection")
    user.see("Choose a model from the list")
    user.pick("Model", "old")
    user.press("Test connection")
    user.see("2027-01-14")
    api.play(api.fail(429, code="insufficient_quota"))
    user.press("Test connection")
    user.see("no credit")
    api.play(api.say("Hello there."))
    user.press("Test connection")
    user.see("not in the form asked for")
    assert "soup" not in str(api.requests)


def test_a_preset_fills_the_address_and_drops_the_last_services_key(user):
    user.use_own("Server")
    user.type("API key", "for-openai")
    user.pick("Service", "Ollama")
    assert (user.control("Address").text(), user.control("API key").text()) == ("http://localhost:11434/v1", "")


def test_a_bad_address_is_explained_in_the_dialog(user):
    user.use_server("my server")
    assert "should look like" in user.shown


def test_a_broken_download_offers_resume_and_is_an_engine_only_once_checked(hub, start):
    user = start()
    engines = user.control("Engine")
    hub.cut_at, hub.served = hub.entry.size * 2 // 5, hub.model[:-1] + bytes([hub.model[-1] ^ 1])
    user.set_up("Choose a model")
    user.press("Download")
    user.see("failed with")
    hub.cut_at = None
    user.press("Resume")
    user.see("wrong checksum")
    assert engines.count() == 1
    hub.served = hub.model
    user.press("Download")
    user.press("Use this model")
    assert engines.currentText() == hub.entry.title


def test_a_download_pauses_and_goes_on_behind_a_closed_dialog(hub, start):
    user = start()
    hub.cut_at, hub.held = hub.entry.size // 2, threading.Event()
    user.set_up("Choose a model")
    user.press("Download")
    user.see("Downloaded 1 MB of 2 MB")
    user.press("Pause")
    user.press("Resume")
    user.press("Close")
    hub.cut_at = None
    hub.held.set()
    user.until(lambda: user.notes)
    assert user.notes == [f"{hub.entry.title} is ready to use."]


def test_an_own_file_is_used_and_then_removed_without_being_deleted(user, tmp_path, monkeypatch):
    (own := tmp_path / "mine.gguf").write_bytes(b"GGUF and then nonsense")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(own), ""))
    user.use_own("GGUF")
    user.press("Use this model")
    assert user.read() is None
    assert "mine.gguf" in user.failures[0]
    user.set_up("Choose a model")
    user.press("Remove…")
    user.press("Remove")
    user.see("Removed mine")
    user.press("Close")
    assert (user.control("Engine").count(), own.exists()) == (1, True)


def test_a_missing_backend_is_installed_from_the_dialog_and_none_that_needs_a_compiler_is_offered(user, monkeypatch):
    def install(packages, on_step):
        on_step(f"Downloading {packages[0]}")
        assert arrived.wait(60)
        missing.remove("peft")

    missing, arrived = {"llama_cpp", "peft"}, threading.Event()
    monkeypatch.setattr("telltale.backends.local.find_spec", lambda name: name not in missing)
    monkeypatch.setattr("telltale_app.gui.deep_read.set_up_dialog.install", install)
    user.press("Deep read")
    assert not any("Granite" in title for title in user.offered)
    user.press("Install")
    user.see("Downloading accelerate")
    arrived.set()
    user.until(lambda: user.control("Use this model"))


def test_the_tuned_models_scores_stand_beside_the_built_in_engines(user, monkeypatch, tmp_path):
    (folder := tmp_path / "telltale-lora").mkdir()
    scores = {form: {"value": 11.2 * number} for number, form in enumerate(Form, 1)}
    (folder / "scores.json").write_text(json.dumps({"domain_mean": scores}))
    monkeypatch.setattr("telltale_app.gui.deep_read.offers.SHIPPED_ADAPTER", folder)
    user.press("Deep read")
    user.select("telltale-lora")
    user.see("Persona\ntelltale-lora\n11\n22\n34\nBuilt-in\n")


def test_a_desktop_bundle_offers_no_installation(user, monkeypatch):
    monkeypatch.setattr("telltale.backends.local.find_spec", lambda name: name != "peft")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    user.press("Deep read")
    assert list(user.offered) == ["Granite 4.1 3B", "Qwen3 4B", OPENAI_MODEL]


@pytest.mark.parametrize("dialog", [None, "Choose a model", "Server", "Transformers"])
def test_every_control_has_a_name_and_a_tab_stop_and_every_label_is_plain(user, dialog):
    if dialog:
        (user.set_up if dialog == "Choose a model" else user.use_own)(dialog)
    for widget in filter(QWidget.isVisible, user.front.findChildren(QWidget)):
        if isinstance(widget, QAbstractButton | QComboBox | QLineEdit) and not isinstance(widget.parent(), QComboBox):
            assert widget.accessibleName()
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if isinstance(widget, QLabel) and not widget.buddy():
            assert widget.textFormat() == Qt.TextFormat.PlainText


def test_the_bar_starts_without_heavy_libraries(home):
    script = """
import pathlib, sys
from PySide6.QtWidgets import QApplication
from telltale_app.gui.deep_read.bar import DeepReadBar
app, bar = QApplication(), DeepReadBar(pathlib.Path(sys.argv[1]), None, None)
print(*{"asyncio", "keyring", "numpy", "openai", "pydantic", "requests", "torch"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script, home], capture_output=True, text=True, check=True)
    assert not done.stdout.split()
