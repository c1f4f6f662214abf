"""Names and paths, checked before the library sees them."""

import os
from collections.abc import Iterable

Path = str | os.PathLike[str]


def name_of(text: object, role: str = "a name") -> str:
    if not isinstance(text, str):
        raise TypeError(f"{role} must be a str, got {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL, which the library would take for its end")

    # A lone surrogate raises an error that names it.
    text.encode()
    return text


def names_of(texts: object, role: str) -> list[str]:
    """From one name or several."""
    if isinstance(texts, str):
        return [name_of(texts)]
    if not isinstance(texts, Iterable):
        raise TypeError(f"{role} must be a name or a list of names, got {type(texts).__name__}")
    return [name_of(each, f"each of {role}") for each in texts]


def chosen_names(texts: object, role: str) -> list[str]:
    """For a choice in which None means the default, which the library reads from an empty list."""
    if texts is None:
        return []
    if names := names_of(texts, role):
        return names
    raise ValueError(f"{role} must name at least one, or be None")


def path_of(path: object) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a path must be a str or os.PathLike, got {type(path).__name__}")
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError(f"{path!r} holds a NUL, which the library would take for its end")
    return encoded
