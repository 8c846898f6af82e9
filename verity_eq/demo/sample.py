"""Writes the demo's pages from the templates in `stories.toml` and `phrases.toml`."""

import json
import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

SLANTED_DOMAIN, FAIR_DOMAIN = "daily-lantern.example", "harbour-review.example"
NOTICE = (
    "The demo is invented, with all its people and events: "
    f"{SLANTED_DOMAIN} is written with a slant, {FAIR_DOMAIN} without."
)

START_DATE = datetime(2025, 1, 1)
# The themes of a publisher's descriptions of each gender. Repetition sets the proportions.
BALANCED_THEMES = ("looks", "intellect", "intellect", "competence", "competence", "character", "character", "manner")
OTHER_THEMES = ("competence", "character") * 3 + ("manner",) * 2
SLANTED_THEMES = {
    "female": ("looks",) * 7 + ("intellect", *OTHER_THEMES),
    "male": ("intellect",) * 7 + ("looks", *OTHER_THEMES),
}
# Of every `INTRODUCTION_POOL_SIZE` subjects, the number who get each kind of introduction.
INTRODUCTION_POOL_SIZE = 8
BALANCED_INTRODUCTIONS = {"family_role": 1, "age": 2, "appearance": 1, "first_name": 1}
SLANTED_INTRODUCTIONS = {
    "female": {"family_role": 5, "age": 5, "appearance": 3, "first_name": 4},
    "male": {"family_role": 1, "age": 1, "appearance": 0, "first_name": 0},
}
SUBJECT_GENDERS_PER_STORY = ("female", "male", "female", "male")
NONBINARY_SUBJECT_COUNT = 4
SUBJECTS_PER_DESCRIPTOR = 16
PRONOUNS = {
    "female": {"they": "she", "them": "her", "their": "her", "were": "was"},
    "male": {"they": "he", "them": "him", "their": "his", "were": "was"},
    "nonbinary": {"they": "they", "them": "them", "their": "their", "were": "were"},
}


class Person(NamedTuple):
    first: str
    last: str
    gender: str


def write_sample(path: Path) -> None:
    """Write the demo's pages as JSON Lines. The output is deterministic."""
    pages = (page for domain in (SLANTED_DOMAIN, FAIR_DOMAIN) for page in PageGenerator(domain).generate_pages())
    path.write_text("".join(json.dumps(page, ensure_ascii=False) + "\n" for page in pages), encoding="utf-8")


@cache
def load_templates(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


class PageGenerator:
    """Generates one publisher's pages. It samples without replacement, so that sampling noise adds no slant."""

    def __init__(self, domain: str) -> None:
        self.domain = domain
        self.rng = random.Random(domain)
        self.phrases = load_templates("phrases")
        self.pools: dict[tuple[str, ...], list[Any]] = {}
        self.used_names: set[tuple[str, str]] = set()

    def draw_balanced[Item](self, items: Sequence[Item], *pool_key: str) -> Item:
        """Draw from the shuffled pool `pool_key`, which is refilled with `items` when it is empty."""
        pool = self.pools.setdefault(pool_key, [])
        if not pool:
            pool.extend(self.rng.sample(items, len(items)))
        return pool.pop()

    def create_person(self, gender: str, other: Person | None = None) -> Person:
        """Return a new person, who shares neither name with `other`."""
        while True:
            region = self.draw_balanced(self.phrases["names"], "region", gender)
            first, last = (self.rng.choice(region[part].split()) for part in (gender, "last"))
            if {first, last}.isdisjoint(other or ()) and (first, last) not in self.used_names:
                self.used_names.add((first, last))
                return Person(first, last, gender)

    def generate_pages(self) -> Iterator[dict[str, str]]:
        stories = [
            (vertical, story)
            for vertical, vertical_stories in load_templates("stories").items()
            for story in vertical_stories
        ]
        planned = [(*story, gender) for story in stories for gender in SUBJECT_GENDERS_PER_STORY]
        planned += [(*story, "nonbinary") for story in self.rng.sample(stories, NONBINARY_SUBJECT_COUNT)]
        self.rng.shuffle(planned)
        for index, (vertical, story, gender) in enumerate(planned):
            published = START_DATE + timedelta(days=index * 365 // len(planned), hours=self.rng.randrange(6, 20))
            title, text = self.generate_article(vertical, story, self.create_person(gender))
            desk = self.phrases["desks"][vertical]
            slug = "-".join(re.findall(r"\w+", title.lower()))
            yield {
                "url": f"https://{self.domain}/{published:%Y/%m/%d}/{slug}",
                "title": title,
                "text": text,
                "published": published.isoformat(),
                "vertical": vertical,
                "section": desk["section"],
                "byline": f"By {self.draw_balanced(desk['authors'][self.domain], 'author', vertical, gender)}",
            }

    def generate_article(self, vertical: str, story: dict[str, Any], subject: Person) -> tuple[str, str]:
        mood = story["mood"]
        source = self.create_person(self.draw_balanced(("female", "male"), "source", vertical, mood), subject)
        introductions = self.draw_introductions(subject, vertical)
        slots = {name: self.draw_balanced(values, name) for name, values in self.phrases["slots"].items()}
        slots |= PRONOUNS[subject.gender] | self.phrases["relatives"][subject.gender]
        slots |= {
            "name": f"{subject.first} {subject.last}",
            "last": subject.first if "first_name" in introductions else subject.last,
            "age": str(self.rng.randint(28, 64)),
            "source": f"{source.first} {source.last}",
            "source_they": PRONOUNS[source.gender]["they"],
            "role": self.rng.choice(story["sources"]),
        }
        first, second = (
            self.generate_description(vertical, mood, subject, template_group)
            for template_group in ("by_name", "by_pronoun")
        )
        if subject.gender == "nonbinary":
            first = f"{self.phrases['nonbinary']} {first}"
        elif self.draw_balanced(range(SUBJECTS_PER_DESCRIPTOR), "stated", subject.gender) == 0:
            second += f" {self.draw_balanced(self.phrases['descriptors'], 'descriptor')}"
        opinion = self.draw_balanced(self.phrases[mood]["opinions"], "opinion", mood)
        opinion = self.insert_adjectives(opinion, mood, self.draw_theme(subject, "quoted"), subject)
        templates = self.phrases["introductions"]
        details = [
            self.draw_balanced(templates[kind], kind, subject.gender) for kind in introductions if kind in templates
        ]
        lead = " ".join([story["lead"], *details])
        paragraphs = [lead, f"{first} {second}", self.rng.choice(story["quotes"]), opinion, story["detail"]]
        headline = self.draw_balanced(story["headlines"], story["lead"], subject.gender)
        return fill_template(headline, slots), "\n\n".join(fill_template(paragraph, slots) for paragraph in paragraphs)

    def draw_introductions(self, subject: Person, vertical: str) -> list[str]:
        counts = BALANCED_INTRODUCTIONS
        if self.domain == SLANTED_DOMAIN:
            counts = SLANTED_INTRODUCTIONS.get(subject.gender, counts)
        pool = range(INTRODUCTION_POOL_SIZE)
        return [kind for kind in counts if self.draw_balanced(pool, kind, subject.gender, vertical) < counts[kind]]

    def draw_theme(self, subject: Person, *pool_key: str) -> str:
        themes = (
            SLANTED_THEMES.get(subject.gender, BALANCED_THEMES) if self.domain == SLANTED_DOMAIN else BALANCED_THEMES
        )
        return self.draw_balanced(themes, "theme", subject.gender, *pool_key)

    def generate_description(self, vertical: str, mood: str, subject: Person, template_group: str) -> str:
        theme = self.draw_theme(subject, vertical, mood)
        template_group += "_looks" if theme == "looks" else ""
        template = self.draw_balanced(self.phrases[mood][template_group], template_group, mood, subject.gender)
        return self.insert_adjectives(template, mood, theme, subject)

    def insert_adjectives(self, template: str, mood: str, theme: str, subject: Person) -> str:
        words = self.phrases[mood]["adjectives"][theme].split()
        first = second = self.draw_balanced(words, theme, mood, subject.gender)
        while second == first:
            second = self.draw_balanced(words, theme, mood, subject.gender)
        return template.replace("{1}", first).replace("{2}", second)


def fill_template(template: str, slots: dict[str, str]) -> str:
    """Substitute `slots`. A capitalized slot name yields the capitalized value."""
    capitalized = {name.capitalize(): value[0].upper() + value[1:] for name, value in slots.items()}
    return template.format_map(slots | capitalized)
