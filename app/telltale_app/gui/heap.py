"""Keeps glibc from hoarding freed memory, which would add a third to the window's. Elsewhere these do nothing."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Or each thread gets a heap of its own, and what one frees is of no use to the next."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_unused() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
