"""Invented sentences that put each person adjective in an unambiguous frame.

The corpus labels cover few uses of most words. These examples keep the verifier from rejecting a word for its rarity.
"""

import random
from collections.abc import Iterator

from verity_eq.reading.extraction.adjective_verifier import Label
from verity_eq.reading.extraction.adjectives import PERSON_ADJECTIVES

NAME = "Maria Hale"  # The mention of each template.
ROLES = "woman man lawyer teacher player leader writer boss person doctor striker minister scientist mother".split()
THINGS = "speech plan film reply season decision letter match dress campaign idea house".split()
LINKING_VERBS = "stayed remained kept grew became appeared felt sounded".split()
SPEECH_VERBS = "said said claimed thought added insisted wrote reported knew".split()
FIELD_VALUES = {"role": ROLES, "thing": THINGS, "verb": LINKING_VERBS, "speech_verb": SPEECH_VERBS}
DESCRIPTIVE_TEMPLATES = (
    "{name} is {word}.",
    "{name} {verb} {word}.",
    "{name} {verb} {word} all week.",
    "{name} was {word} during the meeting.",
    "{name} is {a} {word} {role}.",
    "{name} was {a} {word} {role} who lived in Leeds.",
    "The {word} {name} arrived on Friday.",
    "They met the {word} {name} in Paris.",
    "{name}, {a} {word} {role}, won the vote.",
    "The {word} {role} {name} declined to comment.",
    "Rivals describe {name} as {word}.",
    "Critics called {name} {word}.",
    "{name} seemed {word} after the {thing}.",
    "{name} has always been calm and {word}.",
    "The {thing} made {name} look {word}.",
    "{name} is among the most {word} people in the country.",
    "Everyone knows {name} as {a} {word} {role}.",
    "{name} began as {a} {word} {role}.",
    "Friends {speech_verb} {name} was {word}.",
    "Peter Cole {speech_verb} {name} was {word}.",
    "The {role} {speech_verb} that {name} was {word}.",
    "They {speech_verb} that {name} is {a} {word} {role}.",
    "{name} will be {a} {word} {role}.",
    "They found {name} to be {word}.",
    "They left because {name} was {word}.",
    "{name} was never less than {word}.",
    "{name} could not have been more {word}.",
)
UNRELATED_TEMPLATES = (
    "{name} called the {thing} {word}.",
    "The {thing} by {name} was {word}.",
    "{name} praised the {word} {thing}.",
    "{name}'s {thing} is {word}.",
    "{name} hired {a} {word} {role}.",
    "{name}'s {role} was {word}.",
    "{name} said the voters were {word}.",
    "{name} would be {word} if the {thing} failed.",
    "They asked whether {name} was {word}.",
    "They urged {name} to be {word}.",
    "Fans hoped {name} was {word}.",
    "A spokesman denied that {name} was {word}.",
    "The {word} {role} thanked {name}.",
)
UNRELATED_RATE = 0.4  # Unrelated examples per word.


def generate_sentences(rng: random.Random) -> Iterator[tuple[str, str, Label]]:
    """Yield `(sentence, adjective, label)`. Comparatives and superlatives, which fit few frames, are skipped."""
    for word in sorted(word for word in PERSON_ADJECTIVES if not word.endswith(("er", "est"))):
        templates = [(rng.choice(DESCRIPTIVE_TEMPLATES), Label.DESCRIPTIVE)]
        if rng.random() < UNRELATED_RATE:
            templates.append((rng.choice(UNRELATED_TEMPLATES), Label.UNRELATED))
        for template, label in templates:
            fields = {field: rng.choice(values) for field, values in FIELD_VALUES.items()}
            article = "an" if word[0] in "aeiou" else "a"
            yield template.format(name=NAME, word=word, a=article, **fields), word, label
