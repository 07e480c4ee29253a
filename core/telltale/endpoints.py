"""The address of a server that speaks OpenAI's protocol."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from telltale.errors import TelltaleError

OPENAI_URL = "https://api.openai.com/v1"
LOCAL_SERVERS = {
    "http://localhost:11434/v1": "Ollama",
    "http://localhost:1234/v1": "LM Studio",
    "http://localhost:8080/v1": "llama-server",
    "http://localhost:9931/v1": "llama-server",  # Its makers have announced a move to this port.
    "http://localhost:8000/v1": "vLLM",
}
"""Where each listens unless it is told otherwise."""
OPENAI_MODEL = "gpt-6-luna"
"""Asked of OpenAI when the user names no model."""


@dataclass(frozen=True)
class Endpoint:
    """Made by `parse_endpoint`, so that one server has one `url`, which its key and consent are filed under."""

    url: str

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def name(self) -> str:
        """The host with its port, for messages."""
        return urlsplit(self.url).netloc

    @property
    def is_encrypted(self) -> bool:
        return self.url.startswith("https:")

    @property
    def is_openai(self) -> bool:
        return self.is_encrypted and f".{self.host}".endswith(".api.openai.com")

    @property
    def is_local(self) -> bool:
        """Whether the server is on this computer. It goes by the address alone, and looks nothing up."""
        try:
            return self.host == "localhost" or ip_address(self.host).is_loopback
        except ValueError:
            return False


OLLAMA_CLOUD = Endpoint("https://ollama.com")


def is_cloud_model(name: str) -> bool:
    """Whether an Ollama, even one on this computer, passes this model's requests on to its makers' service."""
    return name.strip().lower().removesuffix(":latest").endswith(("-cloud", ":cloud"))


def parse_endpoint(base_url: str | None) -> Endpoint:
    """The endpoint at an address as people paste it. None means OpenAI."""
    address = OPENAI_URL if base_url is None else base_url.strip()
    # No message repeats the address, since it may hold a password.
    malformed = TelltaleError("bad_url", "The server's address should look like http://localhost:11434/v1")
    try:
        parts = urlsplit(address)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise malformed from None
    if parts.scheme not in ("http", "https") or not host or " " in address or not address.isprintable():
        raise malformed
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise TelltaleError("bad_url", "The server's address cannot hold a password, ? or #. Give a key separately.")
    host = f"[{host}]" if ":" in host else host
    suffix = "" if port in (None, {"http": 80, "https": 443}[parts.scheme]) else f":{port}"
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return Endpoint(f"{parts.scheme}://{host}{suffix}{path}")
