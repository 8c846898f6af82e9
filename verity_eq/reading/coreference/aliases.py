"""Finds birth names, stage names and pen names that the text introduces."""

from collections.abc import Iterator
from itertools import pairwise

from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.name_formats import ALIAS_CUE
from verity_eq.reading.ner import OPENING_MARKS
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token

MAX_CUE_TOKENS = 20


def find_alias_pairs(names: list[Token]) -> Iterator[tuple[Token, Token]]:
    """Yield `(name, alias)` for consecutive `names` that an alias cue connects."""
    for previous, name in pairwise(names):
        tokens = name.sentence.tokens
        if name.get_word_at(1) == "'s":  # "Ann Lee, known as Tom Reed's sister".
            continue
        if previous.sentence is name.sentence:
            if _is_alias_cue(tokens[previous.index + 1 : name.index]):
                yield previous, name
            elif previous.index == 1 and tokens[0].lower == "born" and _is_main_subject(name):
                yield name, previous  # "Born Ann Cole in 1950, Reed ...".
        elif (
            previous.sentence.index == name.sentence.index - 1
            and _is_main_subject(previous)
            and tokens[0].lower in ("he", "she", "his", "her")
            and _is_alias_cue(tokens[1 : name.index])
        ):
            yield previous, name  # "Reed has died. She was born Ann Cole."


def _is_main_subject(name: Token) -> bool:
    return name.relation in SUBJECT_RELATIONS and name.head.relation == "ROOT"


def _is_alias_cue(tokens: list[Token]) -> bool:
    """Match `tokens` against `ALIAS_CUE`, ignoring a quotation mark or a title before the alias."""
    if len(tokens) > MAX_CUE_TOKENS:
        return False
    end = len(tokens)
    while end and (
        tokens[end - 1].text in OPENING_MARKS
        or (tokens[end - 1].text[0].isupper() and (end > 1 or is_person_noun(tokens[0].lower)))
    ):
        end -= 1
    return end > 0 and bool(ALIAS_CUE.fullmatch(" ".join(token.lower for token in tokens[:end])))
