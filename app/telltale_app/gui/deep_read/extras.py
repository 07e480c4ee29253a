"""Says that a backend is not installed before the user downloads gigabytes for it."""

from telltale.errors import TelltaleError


def install_advice(backend: str) -> str | None:
    """The message with the install command, or None if the backend is there."""
    from telltale.backends.local import open_llama, open_transformers

    try:
        (open_llama if backend == "llama" else open_transformers)("")  # They look for their libraries first.
    except TelltaleError as error:
        return str(error) if error.code == "missing_extra" else None
    return None
