"""A failure of the environment surfaces when the models load, as one line, and never during annotation."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from verity_eq.reading.lexicons import first_names

DRAFT = 'Dr Elizabeth Carr, a surgeon, is brave. "We will win," she told José Ibáñez. Liz thanked him. Kelly left.'
BREAK_SESSIONS = """
import verity_eq, onnxruntime
def raise_error(*arguments, **options):
    raise RuntimeError("no execution provider\\nsecond line")
onnxruntime.InferenceSession = raise_error
"""
RUN_COMMAND = "\nimport sys; from verity_eq_assets.cli import main; sys.exit(main(sys.argv[1:]))"


def run_python(code: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Use a new process, because loaded models are cached."""
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.model
def test_annotating_a_page_opens_no_file_and_imports_nothing() -> None:
    code = """
import sys
from verity_eq.reading.api import ReadingSettings, load_annotator
annotator = load_annotator(ReadingSettings())
events = []
sys.addaudithook(lambda event, arguments: event in ("open", "import") and events.append(arguments[0]))
print(len(annotator(sys.argv[1]).people), events)
"""
    assert run_python(code, DRAFT).stdout == "3 []\n"


@pytest.mark.model
def test_a_load_failure_is_raised_at_load_time_and_not_cached() -> None:
    code = f"""
import verity_eq, onnxruntime
session_class = onnxruntime.InferenceSession
{BREAK_SESSIONS}
from verity_eq.errors import VerityError
from verity_eq.reading.api import ReadingSettings, load_annotator
try:
    load_annotator(ReadingSettings())
except VerityError as error:
    print(error)
onnxruntime.InferenceSession = session_class
print(load_annotator(ReadingSettings())("Ann Doyle is brave.").people[0].name)
"""
    message, name = run_python(code).stdout.splitlines()
    assert message.startswith("Cannot load the page models (RuntimeError: no execution provider).")
    assert name == "Ann Doyle"


@pytest.mark.parametrize(
    ("command", "setup_code", "expected_cause"),
    [
        ("inspect", BREAK_SESSIONS, "no execution provider"),
        ("inspect", "import sys; sys.modules['spacy'] = None", "ModuleNotFoundError"),
        (
            "inspect",
            "import verity_eq.reading.coreference.ranker as r; r.RANKER_WEIGHTS_PATH = 'missing.npz'",
            "missing.npz",
        ),
        ("train", BREAK_SESSIONS, "no execution provider"),
        ("train", "import sys; sys.modules['onnxruntime'] = None", "onnxruntime"),
        ("train", "import sys; sys.modules['fasttext'] = None", "fasttext"),
    ],
    ids=["inspect-session", "inspect-import", "inspect-weights", "train-session", "train-import", "train-fasttext"],
)
@pytest.mark.model
def test_commands_report_a_load_failure_in_one_line(
    command: str, setup_code: str, expected_cause: str, tmp_path: Path
) -> None:
    (tmp_path / "draft.txt").write_text(DRAFT, encoding="utf-8")
    (tmp_path / "labels.csv").write_text("sentence,label\nAnn Doyle won.,positive\n")
    arguments = {"inspect": [tmp_path / "draft.txt"], "train": ["sentiment", tmp_path / "labels.csv"]}[command]
    result = run_python(setup_code + RUN_COMMAND, command, *arguments, "--home", tmp_path / "home")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith("verity-eq: Cannot load")
    assert expected_cause in line


@pytest.mark.model
def test_loading_the_models_writes_no_telemetry_files(tmp_path: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_", "HF_"))}
    environment.pop("CI", None)  # ONNX Runtime may disable telemetry when it is set.
    code = """
from verity_eq.reading.api import ReadingSettings, read
read("Ann Doyle is brave.", ReadingSettings())
import huggingface_hub.constants
print(huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY)
"""
    output = subprocess.check_output([sys.executable, "-c", code], env=environment | {"HOME": str(tmp_path)}, text=True)
    written_paths = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in written_paths if not path.name.startswith("first-names-")] == []
    assert output == "True\n"


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 truncated", b"not an archive"])
def test_a_corrupt_name_table_is_rebuilt(content: bytes, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(first_names, "get_cache_directory", lambda: tmp_path)
    monkeypatch.setattr(first_names, "_merge_sources", lambda: {"ann": (1.0, 4)})
    (tmp_path / f"first-names-{first_names.get_name_data_version()}.npz").write_bytes(content)
    np.testing.assert_array_equal(first_names.load_name_table.__wrapped__().get("ann"), [1.0, 4])
