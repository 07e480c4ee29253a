"""Faults of the process that hosts a local model. Standard functions stand in for runtimes that crash or hang."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from telltale import TelltaleError
from telltale.backends.local import open_llama, open_transformers
from telltale.backends.local.hosted import HostedModel
from telltale.backends.protocol import BackendError, Prompt, Sampling

HANGS = ("stuck", "time:sleep", 3600)


@pytest.fixture(autouse=True)
def workers(tmp_path, monkeypatch):
    """Lists the workers that are alive, and checks that the test leaves none."""
    monkeypatch.chdir(tmp_path)  # A crash may leave a core file.
    others = set(psutil.Process().children())

    def alive():
        return set(psutil.Process().children()) - others

    yield alive
    assert not psutil.wait_procs(alive(), timeout=10)[1]


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def fault_of(model):
    with pytest.raises(BackendError) as caught:
        model.count_tokens("Hello.")
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("runtime", "code", "words"),
    [
        (("signal:raise_signal", signal.SIGILL), "unsupported_cpu", "built for another processor"),
        (("signal:raise_signal", signal.SIGSEGV), "crashed", "Segmentation fault"),
        (("signal:raise_signal", signal.SIGKILL), "killed", "lack of memory"),
        (("builtins:bytearray", 2**60), "out_of_memory", "not enough memory"),
    ],
)
def test_a_dying_model_names_the_true_cause_and_is_not_loaded_again(runtime, code, words, monkeypatch):
    model = HostedModel("mine.gguf", *runtime)
    fault = fault_of(model)
    assert fault.code == code
    assert words in str(fault)
    monkeypatch.setattr(subprocess, "Popen", None)
    assert fault_of(model).code == code


@pytest.mark.parametrize(("start", "end"), [(0, 0), (1, 4096), (0, 4096), (0, 5_000_000)])
def test_a_corrupt_gguf_is_called_damaged(gguf, tmp_path, start, end):
    with gguf.open("rb") as whole:
        (tmp_path / "mine.gguf").write_bytes(whole.read(end)[start:])
    fault = fault_of(open_llama("mine.gguf"))
    assert fault.code == "bad_model"
    assert "mine.gguf" in str(fault)
    assert "damaged" in str(fault)


@pytest.mark.parametrize(("place", "words"), [("./not there", "neither a model's folder"), (".", "holds no model")])
def test_a_place_that_holds_no_weights_is_refused_before_anything_is_loaded(place, words):
    with pytest.raises(TelltaleError, match=words):
        open_transformers(place)


def stop_during(model, call, workers):
    """Close the model once the call has set its worker computing."""
    (worker,) = until(workers)
    before = worker.cpu_times().user
    with ThreadPoolExecutor() as pool, closing(model):
        running = pool.submit(call)
        until(lambda: worker.cpu_times().user > before + 0.3)
    assert running.exception().code == "stopped"
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_stop_ends_a_model_that_is_loading(workers):
    with ThreadPoolExecutor() as pool, closing(HostedModel(*HANGS)) as model:
        running = pool.submit(model.count_tokens, "Hello.")
        until(workers)
    assert running.exception().code == "stopped"
    assert fault_of(model).code == "stopped"


@pytest.mark.parametrize("prompt", ["word " * 4000, "Tell a long story."], ids=["reading", "writing"])
def test_stop_ends_a_model_at_work(gguf, workers, prompt):
    model = open_llama(str(gguf))
    assert model.context_size
    prompts = [Prompt("You write.", prompt)] * 1000
    stop_during(model, lambda: model.generate(prompts, max_tokens=1000, sampling=Sampling(1, 1, 0)), workers)


def test_a_worker_does_not_outlive_a_parent_that_is_killed():
    script = f"from telltale.backends.local.hosted import HostedModel; HostedModel{HANGS}.context_size"
    with psutil.Popen([sys.executable, "-c", script]) as parent:
        (worker,) = until(parent.children)
        until(lambda: worker.num_threads() > 1)
        parent.kill()
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_a_desktop_bundle_is_its_own_worker(gguf, tmp_path, monkeypatch):
    app = tmp_path / "app"
    entry = "from telltale.backends.local.worker import serve_if_asked\nserve_if_asked()\nexit('A window opened.')"
    app.write_text(f"#!{sys.executable}\n{entry}")
    app.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(app))
    with closing(open_llama(str(gguf))) as model:
        assert model.count_tokens("Hello.") == 2
