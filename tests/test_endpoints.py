from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale import TelltaleError
from telltale.endpoints import parse_endpoint


@pytest.mark.parametrize("rest", ["", "/", "/v1", "/v1/ \n", "/v1/chat/completions", ":443/v1"])
def test_an_address_as_people_paste_it_means_one_server(rest):
    assert parse_endpoint(f" https://LLM.example{rest}").url == "https://llm.example/v1"


@pytest.mark.parametrize(
    ("host", "local"),
    [("localhost", True), ("127.0.0.1", True), ("[::1]", True), ("192.0.2.1", False), ("localhost.example", False)],
)
def test_only_a_loopback_address_counts_as_this_computer(host, local):
    assert parse_endpoint(f"http://{host}:8000").is_local == local


@pytest.mark.parametrize(
    "address",
    ["", "localhost:8000", "file:///secret", "http://x:secret", "https://me:secret@x", "https://x?key=secret"],
)
def test_a_bad_address_is_refused_without_repeating_it(address):
    with pytest.raises(TelltaleError, match="server's address") as caught:
        parse_endpoint(address)
    assert "secret" not in str(caught.value)


@given(st.text("aé1.:/[]@%\\ ", max_size=12))
def test_a_saved_address_reads_back_as_the_same_server(rest):
    endpoint = None
    with suppress(TelltaleError):
        endpoint = parse_endpoint(f"http://{rest}")
    assert endpoint is None or parse_endpoint(endpoint.url) == endpoint
