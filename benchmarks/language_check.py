"""False positive and false negative counts of the language check.

python benchmarks/language_check.py DATA
"""

import argparse
import gzip
import json
import re
import runpy
from importlib.util import find_spec
from pathlib import Path

from verity_eq.sources.normalize.language import detect_foreign_language


def load_field(path: Path, name: str) -> list[str]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [value for line in lines if (value := json.loads(line)[name])]


def load_foreign_examples() -> list[list[str]]:
    """Return spaCy's example sentences, grouped by language."""
    spec = find_spec("spacy")
    assert spec and spec.origin
    paths = sorted(Path(spec.origin).parent.glob("lang/*/examples.py"))
    examples = (runpy.run_path(str(path)).get("sentences") for path in paths if path.parent.name not in ("en", "xx"))
    return [sentences for sentences in examples if sentences]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that contains gold/ and corpora/")
    data_directory = parser.parse_args().data
    celebrity = data_directory / "corpora/celebrity.jsonl.gz"
    headlines, foreign_examples = load_field(celebrity, "title"), load_foreign_examples()
    samples = {
        "labelled pages": [
            text for path in sorted(data_directory.glob("gold/*.jsonl*")) for text in load_field(path, "text")
        ],
        "English pages": load_field(celebrity, "text"),
        "English headlines alone": headlines,
        "the same, lower-cased without punctuation": [re.sub(r"[^\w\s]", "", text.lower()) for text in headlines],
        "a few sentences in another language": [" ".join(sentences) for sentences in foreign_examples],
        "one sentence in another language": [sentence for sentences in foreign_examples for sentence in sentences],
    }
    for name, texts in samples.items():
        print(
            f"{name:45}{sum(detect_foreign_language(text) is not None for text in texts):5} of {len(texts):5} skipped"
        )


if __name__ == "__main__":
    main()
