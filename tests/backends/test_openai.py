import gzip
import math
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from http.client import parse_headers
from socketserver import StreamRequestHandler, TCPServer

import pytest

from telltale import TelltaleError
from telltale.backends.openai import OpenAIModel
from telltale.backends.protocol import Answer, BackendError, Prompt, Question, Reply, Sampling
from telltale.endpoints import Endpoint
from telltale.models.store import ModelStore

pytest_plugins = ["tests.stand_ins"]

PROMPT = Prompt("Judge the narrator.", "Good soup, I guess.")
QUESTION = Question(PROMPT, ("A", "B", "C"), "Persona:")


@pytest.fixture
def api(scripted_api):
    return scripted_api


@pytest.fixture
def model(api):
    with closing(OpenAIModel("scripted", api.url, "test-key")) as model:
        yield model


def ask(model, **options):
    return model.generate([PROMPT], max_tokens=50, **options)[0]


def fault_of(call):
    with pytest.raises(TelltaleError) as caught:
        call()
    assert "\n" not in str(caught.value)
    return caught.value


def test_a_request_is_greedy_structured_and_not_stored(api, model):
    schema = {"type": "object", "properties": {}}
    assert ask(model, schema=schema) == Reply("{}")
    body = api.requests[0].body
    assert (body["store"], body["temperature"], body["max_tokens"]) == (False, 0, 50)
    assert body["response_format"]["json_schema"] == {"name": "reply", "strict": True, "schema": schema}


def test_sampling_passes_its_seed(api, model):
    ask(model, sampling=Sampling(0.7, 0.9, 5))
    assert [api.requests[0].body[name] for name in ("temperature", "top_p", "seed")] == [0.7, 0.9, 5]


def test_nothing_of_the_openai_account_reaches_another_server(api, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: secret\nauthorization: Bearer secret")
    ask(OpenAIModel("scripted", api.url))
    assert "secret" not in str(api.requests)


def test_a_key_comes_from_the_keyring_unless_a_script_gives_one(api, memory_keyring, monkeypatch):
    memory_keyring.keys[api.url] = "kept"
    ask(OpenAIModel("scripted", api.url))
    monkeypatch.setenv("TELLTALE_API_KEY", "scripted")
    ask(OpenAIModel("scripted", api.url))
    assert [each.headers["authorization"] for each in api.requests] == ["Bearer kept", "Bearer scripted"]


@pytest.mark.parametrize(
    ("step", "code", "words", "ends_a_batch"),
    [
        (lambda api: api.fail(401, "Bad key: test-key"), "wrong_key", "did not accept the key", True),
        (lambda api: api.fail(429, code="insufficient_quota"), "no_credit", "no credit", True),
        (lambda api: api.fail(403), "forbidden", "does not allow", True),
        (lambda api: api.fail(404, "It was retired."), "not_found", "It was retired.", True),
        (lambda api: api.send(307, b"", {"Location": f"{api.url}/x"}), "moved", "another address", True),
        (lambda api: api.say("A", usage={"prompt_tokens": 4}), "context_too_small", "dropped the rest", True),
        (lambda api: api.fail(429), "rate_limited", "too many requests", False),
        (lambda api: api.fail(500, "Out of\nmemory for test-key"), "server_error", "Out of memory", False),
        (lambda api: api.fail(400, "Too long."), "rejected", "Too long.", False),
        (lambda api: api.say(None, refusal="I will not."), "refused", "I will not.", False),
        (lambda api: api.say(None, finish="content_filter"), "refused", "declined", False),
        (lambda api: api.say('{"let', finish="length"), "cut_off", "cut off", False),
        (lambda api: api.send(200, b'{"cho', length=99), "cut_off", "broke", False),
        (lambda api: api.say("A narrator who hedges."), "malformed_reply", "did not answer", False),
        (lambda api: api.say('{"letter": "Z"}'), "malformed_reply", "did not answer", False),
        (lambda api: api.say(""), "malformed_reply", "cannot read", False),
        (lambda api: api.send(200, b"{}"), "malformed_reply", "cannot read", False),
        (lambda api: api.send(200, b"{not json"), "malformed_reply", "cannot read", False),
        (lambda api: api.send(200, b"<p>", {"Content-Type": "text/html"}), "malformed_reply", "cannot read", False),
    ],
)
def test_each_fault_gets_its_own_plain_message(api, model, step, code, words, ends_a_batch):
    api.play(step(api))
    fault = fault_of(lambda: model.score([QUESTION]))
    assert (fault.code, isinstance(fault, BackendError)) == (code, ends_a_batch)
    assert words in str(fault)
    assert "test-key" not in str(fault)


def test_a_server_that_wants_a_key_says_where_to_put_one(api):
    api.play(api.fail(401))
    assert "TELLTALE_API_KEY" in str(fault_of(lambda: ask(OpenAIModel("scripted", api.url))))


def test_a_silent_server_times_out(api):
    api.play(api.hang)
    assert fault_of(lambda: ask(OpenAIModel("scripted", api.url, timeout=0.05))).code == "timeout"


def test_a_reply_that_drips_times_out_too(api):
    def drip(http, _body):
        http.send(200, b" ", length=10**6)
        while not api.hung_up.wait(0.01):
            http.wfile.write(b" ")

    api.play(drip)
    assert fault_of(lambda: ask(OpenAIModel("scripted", api.url, timeout=0.5))).code == "timeout"


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_reply_of_300_mb_is_refused_before_it_has_arrived(api, model, encoding):
    megabyte, sent = gzip.compress(b" " * 10**6, 0) if encoding == "gzip" else b" " * 10**6, []

    def flood(http, _body):
        http.send(200, b"", {"Content-Encoding": encoding}, length=300 * len(megabyte))
        sent.extend(http.wfile.write(megabyte) for _ in range(300))

    api.play(flood)
    assert "far too long" in str(fault_of(lambda: ask(model)))
    assert len(sent) < 100


def test_a_compressed_reply_is_read(api, model):
    reply = b'{"choices": [{"message": {"content": "Fine."}}]}'
    api.play(api.send(200, gzip.compress(reply), {"Content-Encoding": "gzip"}))
    assert ask(model) == Reply("Fine.")


@pytest.mark.parametrize("score", [math.nan, math.inf, 1000])
def test_a_log_probability_that_is_none_gives_a_letter_without_chances(api, model, score):
    api.play(api.say("B", tokens=[{"B": -0.1, "A": score}]))
    assert model.score([QUESTION]) == [Answer("B", None)]


def test_a_server_that_is_not_running_says_so():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        model = OpenAIModel("scripted", f"http://127.0.0.1:{reserved.getsockname()[1]}", "test-key")
        assert "Check that the server is running" in str(fault_of(model.models))


def test_a_passing_rate_limit_is_waited_out(api, model):
    api.play(api.fail(429), api.say("Fine."))
    assert ask(model) == Reply("Fine.")


def test_a_cut_off_reply_is_marked(api, model):
    api.play(api.say("The narrator", finish="length"))
    assert ask(model) == Reply("The narrator", complete=False)


def test_a_model_that_must_reason_is_given_room_and_no_parameter_it_rejects(api, model):
    rejections = api.fail(400, param="reasoning_effort"), api.fail(400, "'temperature' is not supported.")
    api.play(*rejections, api.say("", finish="length"), api.say("Fine."))
    assert ask(model) == ask(model) == Reply("Fine.")
    assert len(api.requests) == 5
    assert not {"reasoning_effort", "temperature"} & set(api.requests[-1].body)
    assert api.requests[-1].body["max_tokens"] > 1000


def test_a_server_that_knows_only_the_older_form_of_schema_is_given_that(api, model):
    api.play(*[api.fail(500, "response_format: Input should be 'text' or 'json_object'")] * 3, api.say("{}"))
    assert ask(model, schema={"type": "object"}) == Reply("{}")
    assert api.requests[-1].body["response_format"] == {"type": "json_object", "schema": {"type": "object"}}


def test_a_letter_comes_with_its_chances_even_if_one_is_not_listed(api, model):
    rivals = {"B": math.log(0.6), "A": math.log(0.2), " B": math.log(0.15)}
    api.play(api.say('{"letter": "B"}', tokens=[{'{"letter": "': 0}, rivals, {'"}': 0}]))
    [answer] = model.score([QUESTION])
    assert answer.letter == "B"
    assert answer.probabilities == pytest.approx({"A": 0.2, "B": 0.75, "C": 0.05})
    assert api.requests[0].body["messages"][-1]["content"].endswith("I guess.\nPersona:")


@pytest.mark.parametrize("reply", ['{"letter":"B"}', "B", " B.\n", "Persona: **B**"])
def test_a_server_without_probabilities_still_gives_a_letter(api, model, reply):
    api.play(api.fail(400, param="top_logprobs"), api.say(reply))
    [answer] = model.score([QUESTION])
    assert (answer.letter, answer.probabilities) == ("B", None)


def test_a_cap_on_rivals_is_kept_to_and_the_confidence_stays(api, model):
    def capped(http, body):
        refusal = api.fail(400, "Invalid value for 'top_logprobs': must be less than or equal to 5.")
        (refusal if body["top_logprobs"] > 5 else api.say("B", tokens=[{"B": -0.2, "A": -2}]))(http, body)

    api.play(capped)
    others = [replace(QUESTION, lead=f"{number}:") for number in range(4)]
    assert all(answer.probabilities["B"] > 0.8 for answer in model.score(others))


@pytest.mark.parametrize(
    ("field", "status", "message"),
    [
        ("logprobs", 403, "You are not allowed to request logprobs from this model"),
        ("max_tokens", 400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
        ("store", 422, "Extra inputs are not permitted: store"),
        ("response_format", 400, "This response_format type is unavailable now"),
        ("system", 400, "System role not supported"),
    ],
)
def test_what_a_server_refuses_is_not_asked_of_it_again(api, model, field, status, message):
    def strict(http, body):
        refuses = field in body or field == body["messages"][0]["role"]
        (api.fail(status, message) if refuses else api.say("B"))(http, body)

    api.play(strict)
    assert model.score([QUESTION]) == [Answer("B", None)]
    asked = len(api.requests)
    model.score([QUESTION])
    assert len(api.requests) == asked + 1
    assert PROMPT.system in str(api.requests[-1].body)


def test_instructions_that_a_template_drops_go_in_the_users_message(api, model):
    def dropping(http, body):
        api.say("Fine.", usage={"prompt_tokens": len(body["messages"][-1]["content"].split())})(http, body)

    api.play(dropping)
    assert ask(model) == Reply("Fine.")
    assert [each["content"] for each in api.requests[-1].body["messages"]] == [f"{PROMPT.system}\n\n{PROMPT.user}"]


JSON = '{"letter": "B"}'


@pytest.mark.parametrize(
    "message",
    [
        {"content": f'<think>Is it {{"letter": "A"}}?</think>\n{JSON}'},
        {"content": f"It may be A {{or not}}.\n</think>\n\n```json\n{JSON}\n```"},
        {"content": f"Here you are:\n```\n{JSON}\n```\nAnything else?"},
        {"content": "", "reasoning_content": JSON},
        {"content": None, "reasoning": JSON},
        {"content": JSON, "reasoning_content": '{"letter": "A"}'},
    ],
)
def test_json_is_found_among_thoughts_and_fences(api, model, message):
    api.play(api.say(**message))
    assert ask(model, schema={"type": "object"}) == Reply(JSON)
    assert model.score([QUESTION])[0].letter == "B"


@pytest.mark.parametrize("start", ["<think>Let me see", "Let me see"])
def test_a_model_that_thinks_in_its_reply_is_given_room(api, model, start):
    api.play(api.say(start, finish="length"), api.say(f"{start}.</think>{JSON}"))
    assert model.score([QUESTION])[0].letter == "B"
    assert api.requests[-1].body["max_tokens"] > 1000


def test_thoughts_with_no_answer_after_them_are_no_answer(api, model):
    api.play(api.say(f"<think>Perhaps {JSON}</think>I cannot tell."))
    assert fault_of(lambda: model.score([QUESTION])).code == "malformed_reply"


@pytest.fixture
def proxy(monkeypatch):
    """Sets the only proxy, and has the test's own server pass for one on another computer."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(Endpoint, "is_local", False)
    return partial(monkeypatch.setenv, "ALL_PROXY")


def test_a_socks_proxy_is_used(api, proxy):
    class Socks(StreamRequestHandler):
        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\5\0")
            self.wfile.write(b"\5\0" + self.rfile.read(10)[2:])
            self.rfile.readline()
            self.rfile.read(int(parse_headers(self.rfile)["Content-Length"]))
            self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"choices": [{"message": {"content": "By proxy."}}]}')

    with TCPServer(("127.0.0.1", 0), Socks) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        proxy(f"socks5://127.0.0.1:{server.server_address[1]}")
        assert ask(OpenAIModel("scripted", api.url)) == Reply("By proxy.")


@pytest.mark.parametrize("scheme", ["socks5", "socks4", "http"])
def test_a_proxy_that_fails_is_named_as_the_cause(api, proxy, scheme):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        proxy(f"{scheme}://me:secret@127.0.0.1:{reserved.getsockname()[1]}")
        fault = fault_of(lambda: OpenAIModel("scripted", api.url).models())
    assert "proxy" in str(fault)
    assert "secret" not in str(fault)


def test_a_socks_proxy_that_speaks_no_socks_is_named_too(api, proxy):
    with TCPServer(("127.0.0.1", 0), lambda client, *_: client.recv(3) and client.send(b"HTTP/1.0 400")) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        proxy(f"socks5://127.0.0.1:{server.server_address[1]}")
        assert "proxy" in str(fault_of(OpenAIModel("scripted", api.url).models))


def test_a_model_that_passes_text_on_is_used_only_by_name(api):
    api.models = [{"id": "big:120b-cloud"}]
    assert fault_of(lambda: ask(OpenAIModel(None, api.url))).code == "no_model"


@pytest.mark.parametrize("name", ["tuned", "Tuned:latest", "/models/run-q8.gguf", "run-q8"])
def test_a_served_model_that_is_the_users_own_is_asked_as_it_was_trained(api, tmp_path, name):
    (gguf := tmp_path / "run-q8.gguf").write_bytes(b"GGUF")
    (manifest := tmp_path / "run-q8.telltale.json").touch()
    ModelStore().add(gguf, "tuned")
    api.play(api.say(" B", finish="length"))
    with closing(OpenAIModel(name, api.url)) as model:
        assert (model.manifest, model.score([QUESTION])) == (manifest, [Answer("B", None)])
    assert [each["content"] for each in api.requests[-1].body["messages"]] == [PROMPT.system, PROMPT.user, "Persona:"]
    assert "response_format" not in api.requests[-1].body


def test_requests_overlap_up_to_the_bound_and_replies_keep_their_order(api, model):
    together, places = threading.Barrier(model.concurrency, timeout=20), threading.Semaphore(model.concurrency)

    def echo(http, body):
        fits = places.acquire(blocking=False)
        together.wait()
        places.release()
        api.say(body["messages"][-1]["content"] if fits else "one too many")(http, body)

    api.play(echo)
    texts = [str(number) for number in range(model.concurrency * 4)]
    assert [each.text for each in model.generate([Prompt("", text) for text in texts], max_tokens=5)] == texts


def test_closing_ends_a_call_and_hangs_up_on_the_server(api, model):
    api.play(api.hang)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(ask, model)
        assert api.waiting.wait(60)
        model.close()
        assert call.exception(20).code == "stopped"
    assert api.hung_up.wait(20)
    assert fault_of(lambda: ask(model)).code == "stopped"


def test_with_no_model_named_a_servers_only_one_is_used(api):
    ask(model := OpenAIModel(None, api.url))
    assert model.name == api.requests[-1].body["model"] == "scripted"
    api.models.append({"id": "other"})
    assert "scripted, other" in str(fault_of(lambda: ask(OpenAIModel(None, api.url))))
