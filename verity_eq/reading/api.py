"""The entry point for annotating a page: `read(text, settings)`. Importing this module loads no model."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from verity_eq.errors import VerityError
from verity_eq.models.download import SPACY_PIPELINE, SPACY_VERSION, get_spacy_directory
from verity_eq.models.errors import wrap_load_errors
from verity_eq.reading.lexicons.first_names import get_name_data_version, load_name_table
from verity_eq.reading.sentiment.fasttext_classifier import FastTextClassifier
from verity_eq.reading.settings import ReadingSettings
from verity_eq.schema.reading import Reading
from verity_eq.versioning import compute_digest, get_code_version

__all__ = [
    "ReadingSettings",
    "get_annotator_version",
    "load_annotator",
    "load_sentiment_model",
    "prepare_models",
    "read",
]

VERSIONED_PATHS = (
    "reading",
    "verticals",
    "schema/reading.py",
    "models/word_table.py",
    "models/weights",
)
UNVERSIONED_PATHS = ("reading/inspection.py", "reading/sentiment_training.py")
# Runs each model once, which triggers the libraries' lazy imports and exposes a model that loads but cannot run.
PROBE_TEXT = 'Alice Moreno, a mayor, is calm. "It is done," she told Bob Hale.'


def read(text: str, settings: ReadingSettings) -> Reading:
    """Annotate `text`. The result depends only on the arguments."""
    return load_annotator(settings)(text)


@cache
def load_annotator(settings: ReadingSettings) -> Callable[[str], Reading]:
    """Load every model, data file and import that annotation needs, once per process.

    A failure raises a `VerityError` and is not cached.
    """
    annotator: Callable[[str], Reading]
    with wrap_load_errors("the page models"):
        if settings.method == "post":
            from verity_eq.reading.baseline_annotator import BaselineAnnotator

            annotator = BaselineAnnotator(settings)
        else:
            from verity_eq.reading.annotator import DefaultAnnotator

            annotator = DefaultAnnotator(settings)
        annotate = partial(_annotate_page, annotator)
        annotate(PROBE_TEXT)
    return annotate


def _annotate_page(annotator: Callable[[str], Reading], text: str) -> Reading:
    from verity_eq.verticals.sensitive_topics import predict_sensitive_topics

    return annotator(text)._replace(topics=predict_sensitive_topics(text))


@wrap_load_errors("the page models")
def prepare_models(settings: ReadingSettings) -> None:
    """Download or build missing model files. Call it once, before several processes load the annotator."""
    if settings.method == "post":
        get_spacy_directory(settings.models_dir)
    else:
        load_name_table()
    if settings.sentiment_model:
        FastTextClassifier(settings.sentiment_model)


@wrap_load_errors("the page models")
def get_annotator_version(settings: ReadingSettings) -> str:
    """Return a digest of the code, weights, data packages and settings that determine the result of `read`."""
    return compute_digest(
        get_code_version(*VERSIONED_PATHS, exclude=UNVERSIONED_PATHS),
        get_name_data_version(),
        version("spacy"),
        version("nicknames"),
        version("lemminflect"),
        [SPACY_PIPELINE, SPACY_VERSION],
        settings.method,
        hashlib.sha256(settings.sentiment_model or b"").hexdigest(),
        settings.word_lists,
    )


def load_sentiment_model(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise VerityError(
            f"Cannot read the sentiment model {path} ({error.strerror}). "
            "Train one with `verity-eq train sentiment`, or remove the setting `sentiment_model`."
        ) from error
