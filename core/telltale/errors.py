"""The one error that Telltale raises on purpose."""


class TelltaleError(Exception):
    """Bad input or a failed engine. `str(error)` is one plain line for the user, and `code` is for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
