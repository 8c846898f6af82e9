import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from unittest.mock import Mock

import huggingface_hub.constants
import pytest

from verity_eq.errors import VerityError
from verity_eq.models import cpu_backend
from verity_eq.models.bert import Embedder
from verity_eq.models.download import get_bert_directory

SPANS = [("Tom looked tired.", 11, 16)]


@pytest.fixture
def model_directory(tmp_path: Path) -> Path:
    directory = tmp_path / "bert-base-uncased"
    directory.mkdir()
    for name in ("model.safetensors", "tokenizer.json"):
        (directory / name).symlink_to(get_bert_directory() / name)
    return directory


@pytest.fixture
def enable_offline_mode(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[[], None]:
    def enable() -> None:
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "empty"))

    return enable


def get_load_error(models_dir: Path | None) -> str:
    with pytest.raises(VerityError) as error_info:
        Embedder(models_dir, "cpu").embed_spans(SPANS)
    (line,) = str(error_info.value).splitlines()
    return line


@pytest.mark.model
def test_models_dir_needs_no_download(model_directory: Path, enable_offline_mode: Callable[[], None]) -> None:
    downloaded = Embedder().embed_spans(SPANS)
    enable_offline_mode()
    assert (Embedder(model_directory.parent).embed_spans(SPANS) == downloaded).all()


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
@pytest.mark.model
def test_a_missing_or_corrupt_file_is_one_line(model_directory: Path, name: str) -> None:
    (model_directory / name).unlink()
    assert get_load_error(model_directory.parent).startswith(
        f"{model_directory / name} is missing. Put the model there"
    )
    (model_directory / name).write_text("cut short")
    assert get_load_error(model_directory.parent).startswith(
        f"{model_directory} is not a valid copy of google-bert/bert-base-uncased"
    )


def test_a_failed_download_is_one_line_with_the_remedy(enable_offline_mode: Callable[[], None]) -> None:
    enable_offline_mode()
    line = get_load_error(None)
    assert line.startswith("Could not download google-bert/bert-base-uncased")
    assert "`models_dir`" in line


@pytest.mark.parametrize("module_name", ["tokenizers", "huggingface_hub", "verity_eq.models.cpu_backend"])
@pytest.mark.model
def test_an_import_error_is_one_line(module_name: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, module_name, None)
    assert get_load_error(None).startswith("Cannot load google-bert/bert-base-uncased (ModuleNotFoundError")


@pytest.mark.model
def test_a_load_failure_is_not_cached(monkeypatch: pytest.MonkeyPatch) -> None:
    embedder = Embedder(device="cpu")
    with monkeypatch.context() as patch:
        patch.setattr("verity_eq.models.cpu_backend.CpuBackend", Mock(side_effect=MemoryError))
        with pytest.raises(VerityError, match=r"\(MemoryError\). Free some memory"):
            embedder.load()
    assert embedder.embed_spans(SPANS).shape == (1, 768)


@pytest.mark.model
def test_a_corrupt_converted_model_is_converted_again(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    expected = Embedder(device="cpu").embed_spans(SPANS)
    for path in cpu_backend.get_cache_directory().glob("*.onnx"):
        (tmp_path / path.name).write_text("cut short")
    monkeypatch.setattr(cpu_backend, "get_cache_directory", lambda: tmp_path)
    assert Embedder(device="cpu").embed_spans(SPANS) == pytest.approx(expected, abs=0.3)
    assert max(path.stat().st_size for path in tmp_path.glob("*.onnx")) > 100_000_000


@pytest.mark.model
def test_a_failed_conversion_is_one_line(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "torch.py").write_text("raise ImportError('torch is broken')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    monkeypatch.setattr(cpu_backend, "get_cache_directory", lambda: tmp_path)
    assert "to int8 (ImportError: torch is broken)" in get_load_error(None)


@pytest.mark.parametrize("function_name", ["get_bert_directory", "get_spacy_directory"])
def test_an_unreachable_socks_proxy_is_one_line(function_name: str, tmp_path: Path) -> None:
    code = f"""
import os
from verity_eq.errors import VerityError
from verity_eq.models import download
download.CONDA_CHANNEL = os.environ["HF_ENDPOINT"] + "/channel"
try:
    download.{function_name}()
except VerityError as error:
    print(error)
"""
    with socket.socket() as closed_socket:  # Bound but not listening, so connections are refused.
        closed_socket.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed_socket.getsockname()[1]}"
        environment = {
            "HOME": str(tmp_path),
            "PYTHONPATH": os.pathsep.join(sys.path),
            "ALL_PROXY": f"socks5://{address}",
            "HF_ENDPOINT": f"http://{address}",
        }
        result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    (line,) = result.stdout.splitlines()
    assert line.startswith("Could not download")
    assert "Traceback" not in result.stderr
