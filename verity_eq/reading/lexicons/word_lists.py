"""Loads the model-labelled word lists in this directory: whitespace-separated lower-case words, with `#` comments."""

import re
from pathlib import Path


def load_word_list(name: str) -> frozenset[str]:
    text = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8")
    return frozenset(re.sub(r"#.*", "", text).split())
