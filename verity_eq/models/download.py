"""Locates pretrained models in `models_dir`, or downloads them on first use."""

import asyncio
import tempfile
from pathlib import Path

from tqdm import tqdm

from verity_eq.models.errors import ModelLoadError, summarize_error
from verity_eq.models.paths import get_cache_directory

BERT_REPOSITORY = "google-bert/bert-base-uncased"
BERT_REVISION = "86b5e0934494bd15c9632b12f734a8a67f723594"
SPACY_PIPELINE, SPACY_VERSION = "en_core_web_lg", "3.8.0"
CONDA_CHANNEL = "conda-forge"
MAX_HUB_TIMEOUT_SECONDS = 86_400  # The hub's client raises OverflowError on a timeout of more than 24 days.


def get_bert_directory(models_dir: Path | None = None) -> Path:
    if models_dir:
        return _require_files(models_dir / "bert-base-uncased", "model.safetensors", "tokenizer.json")
    from huggingface_hub import constants, snapshot_download, try_to_load_from_cache

    file_names = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt"]
    cached_paths = [try_to_load_from_cache(BERT_REPOSITORY, name, revision=BERT_REVISION) for name in file_names]
    if all(isinstance(path, str) for path in cached_paths):
        return Path(str(cached_paths[0])).parent
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, MAX_HUB_TIMEOUT_SECONDS)
    try:
        return Path(snapshot_download(BERT_REPOSITORY, revision=BERT_REVISION, allow_patterns=file_names))
    except Exception as error:  # The client propagates transport errors, which share no base class.
        raise _build_download_error(BERT_REPOSITORY, error) from error


def get_spacy_directory(models_dir: Path | None = None) -> Path:
    if models_dir:
        return _require_files(models_dir / SPACY_PIPELINE, "config.cfg")
    directory = get_cache_directory() / f"{SPACY_PIPELINE}-{SPACY_VERSION}"
    if not directory.exists():
        with tempfile.TemporaryDirectory(dir=get_cache_directory()) as temporary_directory:
            try:
                asyncio.run(_fetch_spacy_pipeline(Path(temporary_directory)))
            except Exception as error:  # rattler's errors share no base class.
                raise _build_download_error(SPACY_PIPELINE, error) from error
            Path(temporary_directory, "site-packages", SPACY_PIPELINE, directory.name).rename(directory)
    return directory


async def _fetch_spacy_pipeline(directory: Path) -> None:
    """spaCy's trained pipelines are on conda-forge, not on PyPI."""
    from rattler import Client, Gateway, package_streaming

    package = f"spacy-model-{SPACY_PIPELINE} =={SPACY_VERSION}"
    (records,) = await Gateway().query([CONDA_CHANNEL], ["noarch"], [package], recursive=False)
    record = records[0]
    archive = directory / record.file_name
    download = asyncio.ensure_future(package_streaming.download_to_path(Client(), str(record.url), archive))
    with tqdm(desc=f"Downloading {SPACY_PIPELINE}", total=record.size, unit="B", unit_scale=True) as progress_bar:
        while not download.done():
            await asyncio.wait([download], timeout=0.2)
            progress_bar.update((archive.stat().st_size if archive.exists() else 0) - progress_bar.n)
    download.result()
    package_streaming.extract(archive, directory)


def _require_files(directory: Path, *file_names: str) -> Path:
    for path in (directory / name for name in file_names):
        if not path.is_file():
            raise ModelLoadError(f"{path} is missing. Put the model there, or remove the setting `models_dir`.")
    return directory


def _build_download_error(model: str, error: Exception) -> ModelLoadError:
    return ModelLoadError(
        f"Could not download {model} ({summarize_error(error)}). "
        "Check the connection, or set `models_dir` to a directory that contains the model."
    )
