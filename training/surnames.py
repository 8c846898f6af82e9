"""List the first names that news also uses as surnames: python -m training.surnames WORK"""

import sys
from collections import Counter
from pathlib import Path

from training.teacher_labels import load_labelled_sentences
from verity_eq.reading.gender.given_names import SURNAMES_PATH
from verity_eq.reading.lexicons.first_names import get_frequency_bucket
from verity_eq.reading.normalization import fold_text


def main() -> None:
    names = {
        (fold_text(sentence.words[start]), fold_text(sentence.words[end - 1]))
        for sentence in load_labelled_sentences(Path(sys.argv[1]))
        for start, end, entity_type in sentence.entities
        if entity_type == "PERSON" and end - start > 1
    }
    first_name_counts, surname_counts = (Counter(words) for words in zip(*names, strict=True))
    surnames = sorted(
        word
        for word in surname_counts
        if get_frequency_bucket(word) >= 4 and 4 * surname_counts[word] >= first_name_counts[word]
    )
    SURNAMES_PATH.write_text("\n".join(surnames) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
