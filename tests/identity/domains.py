"""Invented domains for entity resolution, built without a page model."""

import re
from datetime import datetime

from verity_eq.identity.appearances import PageMention, PagePerson, extract_appearances
from verity_eq.identity.names import get_name_key
from verity_eq.identity.overrides import NO_CORRECTION
from verity_eq.identity.resolution import resolve_identities
from verity_eq.reading.gender.evidence import MIN_FIRST_NAME_PROBABILITY
from verity_eq.reading.gender.given_names import find_given_name
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN

# A page is "[2024-05-01] President {Ann Lee|she she} met {Tom Pike}.": each person with their pronouns.
PERSON_PATTERN = re.compile(r"\{([^|}]+)\|?([^}]*)\}")


def build_appearances(pages, corrections=None):
    """Return the appearances and the texts of `pages`."""
    appearances, texts = [], []
    for index, page in enumerate(pages):
        date = re.match(r"\[(.*?)\] ", page)
        text, people, mentions, position = "", [], [], date.end() if date else 0
        for person_id, match in enumerate(PERSON_PATTERN.finditer(page)):
            text += page[position : match.start()]
            name, pronouns, position = match[1], match[2].split(), match.end()
            people.append(PagePerson(person_id, name, *infer_page_gender(name, pronouns)))
            mentions.append(PageMention(person_id, len(text), len(text + name), "name"))
            mentions += [PageMention(person_id, len(text), len(text + name), "pronoun")] * len(pronouns)
            text += name
        texts.append(text + page[position:])
        published = datetime.fromisoformat(date[1]) if date else None
        appearances += extract_appearances(f"{index:06}", published, texts[-1], people, mentions)
    for appearance in appearances:
        appearance.correction = (corrections or {}).get(get_name_key(appearance.name), NO_CORRECTION)
    return appearances, texts


def infer_page_gender(name, pronouns):
    if pronouns == ["they"]:
        return "nonbinary", "stated: they/them"
    if pronouns:
        return GENDER_BY_PRONOUN[pronouns[0]], f"pronoun: {pronouns[0]}"
    first_name, probability = find_given_name(name.split(), allow_single_word=True)
    if max(probability, 1 - probability) < MIN_FIRST_NAME_PROBABILITY:
        return "unknown", "none"
    return "female" if probability > 0.5 else "male", f"first name: {first_name}"


def resolve_pages(pages, corrections=None):
    return resolve_identities(*build_appearances(pages, corrections))


def list_keys_by_page(pages, corrections=None):
    """Return the `person_key` of each page's first person, or None where that is no person."""
    keys = {
        int(appearance.page_id): identity.person_key
        for identity in resolve_pages(pages, corrections)
        for appearance in identity.appearances
        if appearance.person_id == 0
    }
    return [keys.get(index) for index in range(len(pages))]
