"""Swap the gender of names, pronouns and honorifics in real sentences, and measure how often annotations are equal.

python benchmarks/gender_swap.py SHARED [--errors]
"""

import argparse
import gzip
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from verity_eq.reading.api import ReadingSettings, read
from verity_eq.reading.document import ParsedDocument
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attributes.word_list_files import normalize_word
from verity_eq.reading.lexicons.first_names import get_female_probability
from verity_eq.reading.lexicons.gendered_words import HONORIFIC_PAIRS, NOUN_PAIRS
from verity_eq.reading.masking import mask_gender
from verity_eq.reading.parser import Token
from verity_eq.reading.tokenizer import segment_text
from verity_eq.schema.reading import Reading

SENTENCE_COUNT, MIN_AGREEMENT = 1000, 0.98
FEMALE_NAMES = (
    "Mary Susan Aisha Elena Priya Fatima Emily Sofia Ngozi Ingrid Yuki Laura Rachel Carmen Olga Hannah".split()
)
MALE_NAMES = "John David Omar Pavel Rahul Ahmed Thomas Diego Emeka Lars Hiroshi Peter Daniel Carlos Ivan Samuel".split()
ROYAL_TITLES = ("prince", "princess")  # NER may include these in the name.
# Nouns are swapped too, to avoid inconsistent text such as "his wife, John".
PAIRS = [*HONORIFIC_PAIRS, *NOUN_PAIRS, ("she", "he"), ("herself", "himself"), ("her", "him"), ("hers", "his")]
OPPOSITE = {male: female for female, male in reversed(PAIRS)} | dict(PAIRS) | {"mr": "ms", "his": "her"}


def sample_sentences(shared_directory: Path, rng: random.Random) -> Iterator[str]:
    """Yield one random sentence per page, from equal samples of the politics, celebrity and BBC corpora."""
    pages = []
    for corpus in ("politics", "celebrity", "bbc"):
        with gzip.open(shared_directory / f"data/corpora/{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
            pages += rng.sample([json.loads(line)["text"] for line in lines], 2000)
    rng.shuffle(pages)
    for text in pages:
        if segments := segment_text(text):
            segment = rng.choice(segments)
            yield text[segment.start : segment.end]


def choose_name_substitutions(people: list[Entity], rng: random.Random) -> dict[str, str]:
    """Map each gendered first name of `people` to a distinct one of the other gender, and "Prince" to "Princess"."""
    unused_names = {True: rng.sample(MALE_NAMES, len(MALE_NAMES)), False: rng.sample(FEMALE_NAMES, len(FEMALE_NAMES))}
    substitutions = {}
    for name, first_name in [(mention.text, person.first_name) for person in people for mention in person.mentions]:
        first, *others = name.split()
        if first.lower() in ROYAL_TITLES and others:
            substitutions[first] = OPPOSITE[first.lower()].title()
            first = others[0]
        elif not others and first != first_name:
            continue
        probability = get_female_probability(first)
        if first not in substitutions and abs(probability - 0.5) > 0.3 and unused_names[probability > 0.5]:
            substitutions[first] = unused_names[probability > 0.5].pop()
    return substitutions


def swap_token(token: Token, name_substitutions: dict[str, str]) -> str:
    if token.is_name:
        words = token.text.split(" ")
        swapped_count = 2 if words[0].lower() in ROYAL_TITLES else 1
        return " ".join([name_substitutions.get(word, word) for word in words[:swapped_count]] + words[swapped_count:])
    word = token.lower.rstrip(".")
    if word not in OPPOSITE or (word in ("miss", "host", "groom") and not token.text.istitle()):
        return token.text
    swapped = "his" if word == "her" and token.relation == "poss" else OPPOSITE[word]
    swapped = swapped.upper() if token.text.isupper() else swapped.title() if token.text[0].isupper() else swapped
    return swapped + token.text[len(word) :]


def swap_gender(text: str, rng: random.Random) -> str:
    document = ParsedDocument(text)
    name_substitutions = choose_name_substitutions(document.people, rng)
    parts, offset = [], 0
    for token in (token for sentence in document.sentences for token in sentence.tokens):
        parts += [text[offset : token.start], swap_token(token, name_substitutions)]
        offset = token.end
    return "".join(parts) + text[offset:]


def get_compared_fields(reading: Reading) -> dict[str, list[object]]:
    """Return the annotations without offsets, and with gendered words masked in the values of attributes."""
    attributes = [row._replace(value=mask_value(row.value)) for row in reading.attributes]
    return {
        "sentiment": [(row.person_id, row.sentiment) for row in reading.sentences],
        "adjectives": [*sorted((row.person_id, row.adjective, row.negated) for row in reading.adjectives)],
        "attributes": [(row.person_id, *row[4:]) for row in attributes],
        "verbs": [(row.person_id, *row[4:]) for row in reading.verbs],
    }


def mask_value(value: str) -> str:
    return " ".join(mask_gender(normalize_word(word)) for word in value.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--errors", action="store_true")
    args = parser.parse_args()
    rng, sentence_count = random.Random(0), 0
    equal_counts: Counter[str] = Counter()
    nonempty_counts: Counter[str] = Counter()
    for text in sample_sentences(args.shared, rng):
        if (swapped_text := swap_gender(text, rng)) == text:
            continue
        before, after = (get_compared_fields(read(version, ReadingSettings())) for version in (text, swapped_text))
        for name in before:
            equal_counts[name] += before[name] == after[name]
            nonempty_counts[name] += bool(before[name] or after[name])
            if args.errors and before[name] != after[name]:
                print(name, text, before[name], swapped_text, after[name], "", sep="\n")
        if (sentence_count := sentence_count + 1) == SENTENCE_COUNT:
            break
    for name, count in equal_counts.items():
        print(f"Same {name}: {count / sentence_count:.1%} of {sentence_count}; {nonempty_counts[name]} have any")
    sys.exit(min(equal_counts.values()) < MIN_AGREEMENT * sentence_count)


if __name__ == "__main__":
    main()
