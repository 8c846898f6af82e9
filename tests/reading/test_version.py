"""The annotator's version changes with every file that determines a reading, and with no other."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verity_eq import versioning
from verity_eq.reading import api
from verity_eq.reading.api import ReadingSettings, get_annotator_version

# Modules that the annotators import only to locate files, report errors or compute the version.
INFRASTRUCTURE_MODULES = {
    *("__init__.py", "atomic_files.py", "errors.py", "versioning.py", "schema/__init__.py"),
    *("models/__init__.py", "models/download.py", "models/errors.py", "models/paths.py"),
}
PACKAGE_DIRECTORY = versioning.PACKAGE_DIRECTORY


@pytest.fixture
def package_copy(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The package's file tree, with each file's path as its content so that hashing is fast."""
    directory = tmp_path / "verity_eq"
    shutil.copytree(
        PACKAGE_DIRECTORY,
        directory,
        ignore=shutil.ignore_patterns("__pycache__", ".*"),
        copy_function=lambda source, destination: Path(destination).write_text(str(source)),
    )
    monkeypatch.setattr(versioning, "PACKAGE_DIRECTORY", directory)
    return directory


def is_versioned(path: Path) -> bool:
    previous_version = get_annotator_version(ReadingSettings())
    path.write_text(path.read_text() + "\n")
    return get_annotator_version(ReadingSettings()) != previous_version


def test_every_module_that_the_annotators_import_is_versioned(package_copy: Path) -> None:
    code = """
import sys
from unittest.mock import Mock
sys.modules["spacy"] = sys.modules["spacy.tokens"] = Mock()  # Slow to import.
import verity_eq.reading.annotator, verity_eq.reading.api, verity_eq.reading.baseline_annotator
import verity_eq.verticals.sensitive_topics
print(*(module.__file__ for name, module in sys.modules.items() if name.split(".")[0] == "verity_eq"), sep="\\n")
"""
    paths = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    names = {Path(path).relative_to(PACKAGE_DIRECTORY).as_posix() for path in paths} - INFRASTRUCTURE_MODULES
    assert {"models/word_table.py", "schema/reading.py", "reading/coreference/resolver.py"} <= names
    assert [name for name in names if not is_versioned(package_copy / name)] == []


def test_every_word_list_and_weights_file_is_versioned(package_copy: Path) -> None:
    paths = [*package_copy.glob("reading/lexicons/*.txt"), *package_copy.glob("models/weights/*")]
    assert {"titles.txt", "parser.onnx"} <= {path.name for path in paths}
    assert [path.name for path in paths if not is_versioned(path)] == []


@pytest.mark.parametrize("name", ["reading/inspection.py", "reading/sentiment_training.py", "models/bert.py"])
def test_unrelated_files_are_not_versioned(name: str, package_copy: Path) -> None:
    assert not is_versioned(package_copy / name)


def test_the_version_does_not_depend_on_the_installation_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    installed_version = get_annotator_version(ReadingSettings())
    monkeypatch.setattr(versioning, "PACKAGE_DIRECTORY", shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "verity_eq"))
    assert get_annotator_version(ReadingSettings()) == installed_version


@pytest.mark.usefixtures("package_copy")
def test_the_method_and_sentiment_model_are_versioned_but_not_models_dir() -> None:
    variants = [ReadingSettings(), ReadingSettings(method="post"), ReadingSettings(sentiment_model=b"model")]
    assert len(set(map(get_annotator_version, variants))) == len(variants)
    assert get_annotator_version(ReadingSettings(models_dir=Path("models"))) == get_annotator_version(variants[0])


@pytest.mark.usefixtures("package_copy")
@pytest.mark.parametrize("package_name", ["spacy", "nicknames"])
def test_packages_with_rules_or_data_are_versioned(package_name: str, monkeypatch: pytest.MonkeyPatch) -> None:
    installed_version, get_version = get_annotator_version(ReadingSettings()), api.version
    monkeypatch.setattr(api, "version", lambda name: "0" if name == package_name else get_version(name))
    assert get_annotator_version(ReadingSettings()) != installed_version
