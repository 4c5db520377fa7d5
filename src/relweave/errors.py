"""The mistakes that a user can mend. The command line prints them without a traceback."""

from collections.abc import Collection
from importlib.util import find_spec


class RelweaveError(Exception):
    """Says where the fault is, what was found, and what to do."""


class InputError(RelweaveError, ValueError):
    """A document or a corpus file cannot be used."""


class ConfigError(RelweaveError, ValueError):
    """A setting, or a combination of settings, makes no sense."""


class ModelError(RelweaveError):
    """A model cannot be found, loaded or trained."""


class located:  # A class is quicker than a generator, and each annotation is read inside one.
    """Put `where` (a file, a line, a document) in front of any input error raised inside."""

    def __init__(self, where: object) -> None:
        self._where = where

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, InputError):
            raise InputError(f"{self._where}: {error}") from None


def require_choice(key: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ConfigError(f"{key}={value} is not known. Choose from: {', '.join(choices)}.")


def require_extra(
    feature: str, *, module: str, extra: str, error: type[RelweaveError] = ConfigError
) -> None:
    if find_spec(module) is None:
        raise error(
            f"{feature} needs the extra '{extra}'. In relweave's folder, run: "
            f'pip install ".[{extra}]"'
        )


def first_line(error: BaseException) -> str:
    """The gist of another library's error, to quote in one of ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
