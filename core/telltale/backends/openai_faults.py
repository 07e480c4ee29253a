"""One plain line for each way in which a server can fail."""

import textwrap
from urllib.request import getproxies, proxy_bypass

import httpx2
import openai

from telltale.backends.protocol import BackendError
from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError
from telltale.keys import key_variable


def explain(error: openai.APIError, endpoint: Endpoint, key: str | None) -> TelltaleError:
    server = endpoint.name
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        advice = "Check that the server is running" if endpoint.is_local else "Check your connection"
        cause = " Its certificate is not trusted." if "CERTIFICATE" in str(error.__cause__) else ""
        proxied = not endpoint.is_local and getproxies().keys() - {"no"} and not proxy_bypass(endpoint.host)
        way = " through your proxy" if proxied else ""
        return BackendError(
            "unreachable", f"{server} could not be reached{way}.{cause} {advice}, and check the address."
        )
    if not isinstance(error, openai.APIStatusError):
        return TelltaleError("cut_off", f"The connection to {server} broke before its reply was whole. Try again.")
    said = repeated(_message(error), key)
    match error.status_code:
        case status if status == 402 or "insufficient_quota" in (error.code, error.type):
            return BackendError("no_credit", f"Your account at {server} has no credit left. Add some, and try again.")
        case 401 if not key:
            return no_key(endpoint)
        case 401:
            where = f"Check it in the engine's set-up, or in {key_variable(endpoint)}."
            return BackendError("wrong_key", f"{server} did not accept the key. {where}")
        case 403:
            return BackendError("forbidden", f"{server} does not allow this request.{said}")
        case 404:
            return BackendError("not_found", f"{server} has no such model, or the address is wrong.{said}")
        case 408 | 504:
            return timed_out(endpoint)
        case 429:
            return TelltaleError("rate_limited", f"{server} is getting too many requests. Wait a minute and try again.")
        case status if status < 400:
            return BackendError("moved", f"{server} points to another address. Text goes only to one that you set up.")
        case status if status >= 500:
            return TelltaleError("server_error", f"{server} had a fault of its own ({status}).{said}")
        case status:
            return TelltaleError("rejected", f"{server} rejected the request ({status}).{said}")


def no_key(endpoint: Endpoint) -> BackendError:
    where = f"Enter one in the engine's set-up, or set {key_variable(endpoint)}."
    return BackendError("no_key", f"{endpoint.name} needs an API key. {where}")


def bad_proxy() -> BackendError:
    """The proxy's address is not repeated, since it may hold a password."""
    cause = "Your proxy is not of the kind that its address names, or that kind is not http, https or socks5."
    return BackendError("bad_proxy", f"{cause} Check HTTPS_PROXY and ALL_PROXY, or your system's settings.")


def malformed(endpoint: Endpoint) -> TelltaleError:
    return TelltaleError("malformed_reply", f"{endpoint.name} sent a reply that Telltale cannot read.")


def repeated(words: str, key: str | None) -> str:
    """A server's own words, to end a message: on one short line, and without the key, which some servers echo."""
    line = textwrap.shorten((words.replace(key, "[key]") if key else words)[:2000], 240, placeholder="…")
    return f" It said: {line}" if line else ""


def timed_out(endpoint: Endpoint) -> TelltaleError:
    return TelltaleError("timeout", f"{endpoint.name} took too long to answer. Try again, or choose a smaller model.")


def _message(error: openai.APIStatusError) -> str:
    if isinstance(error.body, dict):
        return str(error.body.get("message") or error.body.get("detail") or "")
    return "" if "html" in error.response.headers.get("content-type", "") else str(error.body or "")
