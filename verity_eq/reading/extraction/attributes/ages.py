"""Finds statements of a person's age, as a number or a decade."""

import re
from collections.abc import Iterator

from verity_eq.reading.extraction.attributes.following_names import MODIFIER_RELATIONS
from verity_eq.reading.extraction.attributes.linking import Link, Match, SentenceLinker
from verity_eq.reading.extraction.verbs import get_verb_lemma
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import BE_FORMS

MAX_AGE = 122
SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_BY_WORD = {word: index + 1 for index, word in enumerate(SMALL_NUMBERS)}
NUMBER_BY_WORD |= {word: 10 * index + 20 for index, word in enumerate(TENS)}
DECADE_BY_WORD = {word[:-1] + "ies": f"{NUMBER_BY_WORD[word]}s" for word in TENS}
DECADE_BY_WORD |= {decade: decade for decade in DECADE_BY_WORD.values()}
CUE_WORDS = NUMBER_BY_WORD.keys() | DECADE_BY_WORD.keys()
ORDINAL = re.compile(r"(\d{1,3})(?:st|nd|rd|th)")
# Matched against the words after the number, joined with spaces.
UNIT = re.compile(r"(?:- )?(year|yr|month|week|day)s? (?:(?:- )?olds?|of age)\b")
AGE_ADVERBS = frozenset("now then just only already barely nearly almost about around also both still".split())
AGE_BOUNDARIES = frozenset(["", *', . ; : ) -- ! ? " and when at in on this last next today but'.split()])
# "Died at 84" gives an age, but "left at 5" does not.
LIFE_EVENT_LEMMAS = frozenset("dead die marry pass retire graduate pregnant".split())


def parse_number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) <= 3 else NUMBER_BY_WORD.get(word)


def find_ages(linker: SentenceLinker) -> Iterator[Match]:
    for token in linker.tokens:
        if token.lower in CUE_WORDS or token.lower[0].isdigit():
            yield from _match_age(token, linker)


def _match_age(token: Token, linker: SentenceLinker) -> Iterator[Match]:
    if token.lower in DECADE_BY_WORD:
        yield from (Match(link, token, token, DECADE_BY_WORD[token.lower]) for link in _link_decade(token, linker))
    elif (ordinal := ORDINAL.fullmatch(token.lower)) and token.get_word_at(1) == "birthday":
        birthday = linker.tokens[token.index + 1]
        yield from (Match(link, token, birthday, ordinal[1]) for link in linker.link_possessor(birthday))
    elif (age := parse_number(token.lower)) and age <= MAX_AGE and not _continues_number(token):
        last_token = token
        if token.lower in TENS and token.get_word_at(1) == "-" and token.get_word_at(2) in SMALL_NUMBERS[:9]:
            age, last_token = age + NUMBER_BY_WORD[token.get_word_at(2)], linker.tokens[token.index + 2]
        if unit := UNIT.match(" ".join(map(last_token.get_word_at, range(1, 6)))):
            last_token = linker.tokens[last_token.index + len(unit[0].split())]
            value = str(age) if unit[1].startswith("y") else f"{age} {unit[1]}{'s' * (age > 1)}"
            links = _link_age_phrase(token, last_token, linker)
        else:
            value, links = str(age), _link_bare_number(token, last_token, linker)
        yield from (Match(link, token, last_token, value) for link in links)


def _continues_number(token: Token) -> bool:
    return token.get_word_at(-1) == "-" and parse_number(token.get_word_at(-2)) is not None


def _link_decade(decade: Token, linker: SentenceLinker) -> list[Link]:
    """Match "in her fifties" and "in his mid-30s"."""
    possessor = decade.get_neighbor(-1)
    while possessor and possessor.lower in ("early", "mid", "late", "-", "to"):
        possessor = possessor.get_neighbor(-1)
    return [Link(possessor)] if possessor and possessor in linker.mentions and possessor.tag == "PRP$" else []


def _link_age_phrase(first_token: Token, last_token: Token, linker: SentenceLinker) -> list[Link]:
    """Match "34-year-old Lee", "the 34-year-old", "her 3-year-old son Tom" and "she is 34 years old"."""
    if last_token in linker.mentions:
        return [Link(last_token)]
    if last_token.lower == "age" or last_token.get_word_at(-1).endswith("s"):
        return _link_statement(first_token, last_token, linker) or _link_adjunct(first_token, linker)
    if (name := last_token.get_neighbor(1)) and name.is_name and name.relation not in ("compound", "nmod"):
        return linker.link_noun(name)
    if last_token.relation not in MODIFIER_RELATIONS or last_token.head.index < last_token.index:
        return linker.link_noun(last_token) or _link_statement(first_token, last_token, linker)
    noun = last_token.head
    while noun.relation in MODIFIER_RELATIONS and noun.head.index > noun.index:
        noun = noun.head
    return linker.link_person(noun)


def _link_bare_number(number: Token, last_token: Token, linker: SentenceLinker) -> list[Link]:
    previous_word, next_word = number.get_word_at(-1), last_token.get_word_at(1)
    if previous_word in ("aged", "age") or (previous_word == "of" and number.get_word_at(-2) == "age"):
        cue = linker.tokens[number.index - 1 - (previous_word == "of")]
        if next_word in ("to", "-", "or", "and") and parse_number(last_token.get_word_at(2)):
            return []
        return _link_statement(cue, last_token, linker) or _link_adjunct(cue, linker)
    if next_word not in AGE_BOUNDARIES or (next_word == ":" and last_token.get_word_at(2)[:1].isdigit()):
        return []
    if number.lower == "one" and next_word != ",":
        return []
    if links := _link_statement(number, last_token, linker):
        return links
    preposition = _skip_adverbs(number)
    if preposition and preposition.lower == "at" and number.lower.isdigit() and int(number.lower) > 12:
        is_fronted = preposition.get_word_at(-1) in ("", '"', "but", "and", ",") and next_word == ","
        if is_fronted or get_verb_lemma(preposition.head.lower) in LIFE_EVENT_LEMMAS:
            return _link_adjunct(number, linker)
    return []


def _skip_adverbs(token: Token) -> Token | None:
    previous = token.get_neighbor(-1)
    while previous and previous.lower in AGE_ADVERBS:
        previous = previous.get_neighbor(-1)
    return previous


def _link_statement(first_token: Token, last_token: Token, linker: SentenceLinker) -> list[Link]:
    """Match "Lee, 34,", "Lee (34)", "Lee is 34" and "Lee turned 34"."""
    previous = _skip_adverbs(first_token)
    if previous is None:
        return []
    if previous.lower in (",", "(") and (noun := previous.get_neighbor(-1)):
        is_closed = last_token.get_word_at(1) in (("", ",", ".", ";", "--", "and") if previous.lower == "," else (")",))
        is_number_list = last_token.get_word_at(1) in (",", "and") and last_token.get_word_at(2).isdigit()
        if (not is_closed and first_token is last_token) or is_number_list or noun.tag.startswith("PRP"):
            return []
        return linker.link_person(noun)
    if previous.lower in BE_FORMS or get_verb_lemma(previous.lower) == "turn":
        is_score = last_token.get_word_at(1) in ("in", "on") and first_token.lower in SMALL_NUMBERS
        return [] if is_score else linker.link_subject(previous)
    return []


def _link_adjunct(token: Token, linker: SentenceLinker) -> list[Link]:
    """Match "she left school at the age of 16". The age is the subject's, unless the verb has a person as object."""
    if not {"at", "by", "from", "since", "aged"} & {token.get_word_at(offset) for offset in range(-4, 1)}:
        return []
    for ancestor in token.iter_ancestors():
        if ancestor in linker.mentions:
            return [Link(ancestor)]
        if ancestor.lower == "death":
            return linker.link_possessor(ancestor)
        if ancestor.lower == "dead" or (ancestor.tag.startswith("V") and ancestor is not token):
            objects = [noun for noun in ancestor.get_dependents("dobj") if noun.is_name or noun.tag == "PRP"]
            links = [] if objects and ancestor.index < token.index else linker.link_subject(ancestor)
            if links or ancestor.lower != "dead":
                return [Link(link.mention) for link in links]
        elif (linker.lexicon.is_role(ancestor) and ancestor.relation != "attr") or ancestor.tag == "NNS":
            return []
    return []
