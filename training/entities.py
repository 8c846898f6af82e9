"""Train the classifier of organizations and locations on the teacher's labels: python -m training.entities WORK

The pages are mostly American, so each is also used with its names replaced by names from all regions.
"""

import argparse
import json
import re
import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn

from training.ner import NameSampler
from training.optimization import optimize_model
from training.passages import load_passages
from verity_eq.reading.baseline_annotator import KIND_BY_LABEL
from verity_eq.reading.named_entities.candidates import find_acronym_definitions, find_candidates
from verity_eq.reading.named_entities.classifier import (
    ENTITY_WEIGHTS_PATH,
    KINDS,
    extract_features,
    find_entities,
    load_entity_weights,
)
from verity_eq.reading.ner import decode_name_spans, tag_segments
from verity_eq.reading.tokenizer import segment_text

HIDDEN_SIZE, BATCH_SIZE, STEP_COUNT, AUGMENTED_COPY_COUNT = 96, 128, 2000, 5
SELF_LABELLED_PAGE_COUNT, AMBIGUOUS_SURNAME_RATE = 1200, 0.6
SECTORS = (
    "Revenue|Health|Water|Electoral|Football|Cricket|Energy|Petroleum|Teachers|Farmers|Transport|Ports|Tourism|Mining|"
    "Human Rights|Disaster Management|Development|Investment|Police|Wildlife|Meteorological|Medical|Youth|Workers|"
    "Anti-Corruption|Civil Aviation|Stock|Power|Broadcasting|Liberation|Democratic|Defence|Rural|Maritime|Trade"
).split("|")
BODIES = (
    "Authority Commission Board Agency Council Association Federation Union Service Corporation Company Bank Party "
    "Movement Front Congress Alliance Institute Bureau Department Office Forum Network Committee Forces Directorate"
).split()
ORGANIZATIONS = [
    name
    for line in Path(__file__).with_name("organizations.txt").read_text(encoding="utf-8").splitlines()[1:]
    for name in line.split(", ")
]
# Capitalized terms that name no organization. They replace nouns, so that capitals alone do not decide.
COMMON_ACRONYMS = (
    "GDP HIV AIDS DNA COVID-19 CEO CFO IPO VAT CCTV AI IT ICT PCR PPE ICU NGO NGOs SMEs MPs FDI CPI EV EVs GPS SUV LPG "
    "CO2 PhD MBA ATM SIM SMS PDF ID TV FM VIP IED ESG SDGs STEM LGBT TB MW GW EUR GBP 5G Q3 H1 B2 FIR ODI T20 VAR"
).split()
OTHER_NOUNS = (
    "Act Bill Law Policy Strategy Programme Project Scheme Agreement Treaty Convention Charter Report Index Survey "
    "Summit Conference Festival Week Day Awards Cup Championship Fund Budget Regulations Guidelines Minister Officer"
).split()
COMMON_NOUN = re.compile(r"(?:(?<=\bthe )|(?<=\bof )|(?<=\bfor )|(?<=\ba )|(?<=\band ))[a-z]{5,}\b")
TITLE = re.compile(r"\b(?:President|Sen\.|Rep\.|Gov\.|Dr\.?|Mr\.?)(?= $)")
Label = tuple[int, int, str]
Page = list[tuple[str, list[Label]]]  # Each sentence with its teacher's labels.


def sample_organization(sampler: NameSampler, rng: Random) -> str:
    location, sector, body = (
        rng.choice(rng.choice((sampler.cities, sampler.countries))),
        *map(rng.choice, (SECTORS, BODIES)),
    )
    brand = rng.choice(sampler.rare_names)
    return rng.choice(
        (
            f"{location} {sector} {body}",
            f"{location} {sector} {body}",
            f"National {sector} {body}",
            f"{sector} {body} of {location}",
            f"{sector} and {rng.choice(SECTORS)} {body}",
            f"{rng.choice(('Ministry', 'Department'))} of {sector}",
            f"{location} {rng.choice(('High Court', 'University', 'City Council', 'Police', 'Times', 'United', 'FC'))}",
            f"{brand} {rng.choice(('Group', 'Holdings', 'Bank', 'Airlines', 'Party', 'News', 'Energy', 'Ltd'))}",
        )
    )


def sample_replacement(name: str, label: str, sampler: NameSampler, rng: Random) -> str:
    if rng.random() < 0.25:
        return name
    if label == "PERSON":
        return sampler.sample_person_name(len(name.split()), rng)
    if label == "GPE" and not name.lower().startswith("the "):
        return rng.choice(sampler.cities if rng.random() < 0.8 else sampler.countries)
    if label == "ORG" and rng.random() < 0.45:
        return rng.choice(ORGANIZATIONS)
    if label == "ORG" and name.isupper():
        return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(3, 5)))
    if label == "ORG" and " " not in name:
        return rng.choice(sampler.rare_names)
    if label == "ORG":
        return f"{name[:4] if name.lower().startswith('the ') else ''}{sample_organization(sampler, rng)}"
    return name


def add_capitalized_terms(text: str, rng: Random) -> str:
    """Replace some nouns and titles in `text`, which has no entity, by capitalized terms that are no entities."""

    def replace_noun(match: re.Match[str]) -> str:
        if rng.random() > 0.2:
            return match[0]
        title = f"{rng.choice(('', '', 'National '))}{rng.choice(SECTORS)} {rng.choice(OTHER_NOUNS)}"
        return rng.choice((match[0].title(), match[0].title(), *rng.sample(COMMON_ACRONYMS, 2), title))

    sector = rng.choice(SECTORS)
    title = rng.choice(
        (f"{sector} Minister", f"Minister of {sector}", f"Minister for {sector} and {rng.choice(SECTORS)}")
    )
    return TITLE.sub(lambda match: rng.choice((match[0], title)), COMMON_NOUN.sub(replace_noun, text))


def build_text(page: Page, sampler: NameSampler | None, rng: Random) -> tuple[str, list[Label]]:
    """Join the sentences of `page`. With a `sampler`, replace each name consistently."""
    text, labels, replacements = "", [], {}
    for sentence, spans in page:
        position = 0
        for start, end, label in spans:
            name = sentence[start:end].removesuffix("'s").removesuffix("’s")
            if name not in replacements:
                replacements[name] = sample_replacement(name, label, sampler, rng) if sampler else name
            text += add_capitalized_terms(sentence[position:start], rng) if sampler else sentence[position:start]
            labels.append((len(text), len(text) + len(replacements[name]), label))
            text, position = text + replacements[name], start + len(name)
        text += add_capitalized_terms(sentence[position:], rng) if sampler else sentence[position:]
        text += "\n\n"
    return text, labels


def find_kind(start: int, end: int, labels: list[Label]) -> str | None:
    """Return the kind of the label that overlaps the span most."""
    overlap, label = max(
        ((min(end, right) - max(start, left), label) for left, right, label in labels), default=(0, "")
    )
    return {"PERSON": "person", **KIND_BY_LABEL}.get(label) if overlap > 0 else None


def generate_examples(text: str, labels: list[Label]) -> Iterator[tuple[np.ndarray, int]]:
    segments = segment_text(text)
    outputs = tag_segments(segments)
    if candidates := find_candidates(segments, outputs, decode_name_spans(segments, outputs)):
        features = extract_features(segments, outputs, candidates, dict(find_acronym_definitions(segments, candidates)))
        for row, (index, start, end, *_) in zip(features, candidates, strict=True):
            segment = segments[index]
            yield row, KINDS.index(find_kind(segment.starts[start], segment.get_token_end(end - 1), labels))


def generate_self_labelled_sentences(
    work_directory: Path, sampler: NameSampler, rng: Random
) -> Iterator[tuple[str, list[Label]]]:
    """Yield sentences with the labels that the whole page gave them, which teach the classifier to need less context.

    A sentence is used if it has a one-word person, since those are the names that the NER network misses.
    """
    for passage in rng.sample(load_passages(work_directory), SELF_LABELLED_PAGE_COUNT):
        segments = segment_text(passage.text[:3500])
        outputs = tag_segments(segments)
        entities, persons = find_entities(segments, outputs, decode_name_spans(segments, outputs))
        labels = [(span.start, span.end, "ORG" if span.kind == "organization" else "GPE") for span in entities]
        for span in persons:
            segment = segments[span.segment_index]
            labels.append((segment.starts[span.start], segment.get_token_end(span.end - 1), "PERSON"))
        surnames = {segments[span.segment_index].words[span.end - 1] for span in persons if span.end - span.start > 1}
        indexes = {
            span.segment_index
            for span in persons
            if span.end - span.start == 1 and segments[span.segment_index].words[span.start] in surnames
        }
        for index in sorted(indexes):
            start, end = segments[index].start, segments[index].end
            own_labels = [(left - start, right - start, label) for left, right, label in labels if start <= left < end]
            yield passage.text[start:end], own_labels
            if rng.random() < AMBIGUOUS_SURNAME_RATE:
                name = rng.choice(rng.choice((sampler.cities, sampler.rare_names, sampler.rare_names)))
                yield replace_surname(passage.text[start:end], own_labels, name.split()[0])


def replace_surname(text: str, labels: list[Label], name: str) -> tuple[str, list[Label]]:
    """Replace the first one-word person by `name`, so that only the context shows a person."""
    start, end = min((start, end) for start, end, label in labels if label == "PERSON" and " " not in text[start:end])
    shift = len(name) - (end - start)
    shifted = [(left + shift * (left >= end), right + shift * (right >= end), label) for left, right, label in labels]
    return text[:start] + name + text[end:], shifted


def train_classifier(examples: list[tuple[np.ndarray, int]]) -> None:
    features = torch.from_numpy(np.stack([row for row, _ in examples]))
    targets = torch.tensor([target for _, target in examples])
    hidden, output = nn.Linear(features.shape[1], HIDDEN_SIZE), nn.Linear(HIDDEN_SIZE, len(KINDS))
    model = nn.Sequential(nn.Dropout(0.2), hidden, nn.ReLU(), nn.Dropout(0.2), output)
    batches = list(torch.randint(len(features), (STEP_COUNT, BATCH_SIZE)))
    optimize_model(
        model, batches, lambda rows: nn.functional.cross_entropy(model(features[rows]), targets[rows]), 3e-3, 0.3
    )
    arrays = {
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    np.savez(ENTITY_WEIGHTS_PATH, **{name: array.half().numpy(force=True) for name, array in arrays.items()})
    load_entity_weights.cache_clear()


def evaluate_classifier(pages: list[Page]) -> dict[str, float]:
    """Return each kind's F1 against the teacher. A span matches at most one label that it overlaps."""
    matches, totals = Counter[str](), Counter[str]()
    for page in pages:
        text, labels = build_text(page, None, Random(0))
        segments = segment_text(text)
        outputs = tag_segments(segments)
        unmatched, _ = find_entities(segments, outputs, decode_name_spans(segments, outputs))
        expected = [(start, end, KIND_BY_LABEL[label]) for start, end, label in labels if label in KIND_BY_LABEL]
        for _, _, kind, *_ in (*unmatched, *expected):
            totals[kind] += 1
        for start, end, kind in expected:
            if span := next(
                (one for one in unmatched if one.kind == kind and one.start < end and start < one.end), None
            ):
                unmatched.remove(span)
                matches[kind] += 1
    return {kind: round(2 * matches[kind] / total, 3) for kind, total in totals.items()}


def load_pages(work_directory: Path, split: str) -> list[Page]:
    with (work_directory / "entity-labels.jsonl").open(encoding="utf-8") as lines:
        return [page for page_split, page in map(json.loads, lines) if page_split == split]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    torch.manual_seed(0)
    rng, name_sampler = Random(0), NameSampler()
    samplers = [None, *[name_sampler] * AUGMENTED_COPY_COUNT]
    pages = load_pages(args.work, "train")
    examples = [
        row for page in pages for sampler in samplers for row in generate_examples(*build_text(page, sampler, rng))
    ]
    train_classifier(examples)
    sentences = generate_self_labelled_sentences(args.work, name_sampler, rng)
    examples += [row for text, labels in sentences for row in generate_examples(text, labels)]
    train_classifier(examples)
    print(f"{len(examples)} examples. Development F1:", evaluate_classifier(load_pages(args.work, "development")))


if __name__ == "__main__":
    main()
