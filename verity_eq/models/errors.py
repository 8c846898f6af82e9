"""One-line errors for models that cannot be loaded."""

from collections.abc import Iterator
from contextlib import contextmanager

from verity_eq.errors import VerityError


class ModelLoadError(VerityError):
    """A model or its library failed to load. The cause is the environment, never a page."""


def summarize_error(error: BaseException) -> str:
    """Return the type of `error` and the first line of its message."""
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


@contextmanager
def wrap_load_errors(model_name: str) -> Iterator[None]:
    """Convert any exception other than a `VerityError` to a `ModelLoadError` that names `model_name`."""
    try:
        yield
    except VerityError:
        raise
    except Exception as error:  # Imports and native libraries raise types with no common base class.
        remedy = "Free some memory" if isinstance(error, MemoryError) else "Fix that or reinstall verity-eq"
        raise ModelLoadError(
            f"Cannot load {model_name} ({summarize_error(error)}). {remedy}, and run again."
        ) from error
