"""Rejects a descriptor that the text may not assert of the person. A wrong one is worse than a missed one."""

from collections.abc import Sequence

from verity_eq.reading.entity import Entity
from verity_eq.reading.factuality import is_irrealis
from verity_eq.reading.lexicons.gendered_words import FIRST_PERSON_PRONOUNS
from verity_eq.reading.parser import Sentence, Token
from verity_eq.reading.syntax_patterns import is_role_noun, iter_conjuncts

MAX_TOKEN_DISTANCE = 20
QUALIFIERS = frozenset("percent cent % almost secret closet honorary so-called not".split())
# "As a Muslim" after one of these is a portrayal, which can be false.
PORTRAYAL_STEMS = ("regist", "identif", "describ", "depict", "portray", "pos", "pass", "bill", "paint", "list")
# These nouns may stand between a descriptor and the noun for the person: "a white police officer".
ROLE_MODIFIERS = frozenset("police city state county party woman female male business rights security radio tv".split())
# Before these, a regional term names a beat or a title, and not the person: "chief Asian strategist".
REGIONAL_TERMS = frozenset("asian arab kurdish tamil".split())
REGIONAL_ROLES = frozenset("strategist analyst economist correspondent editor envoy champion expert specialist".split())
ROMA_CONTEXT = frozenset("a an ethnic is was".split())  # Elsewhere it is usually the football club.
REPORTED_RELATIONS = ("acl", "ccomp", "pcomp")  # "Fears that he is", "said he is", "accused him of being".
EXCLUDING_WORDS = ("but", "except", "unlike", "besides")
CLUB_ROLES = frozenset("player defender midfielder striker forward winger goalkeeper captain coach fan".split())


def is_asserted(mention: Token, first_token: Token, last_token: Token) -> bool:
    return (
        _is_near_mention(mention, first_token)
        and first_token.get_word_at(-1) not in QUALIFIERS
        and not (mention.get_word_at(-1) in EXCLUDING_WORDS and mention.relation in ("conj", "pobj"))
        and not _modifies_other_word(first_token, last_token)
        and not _is_in_unasserted_clause(mention, last_token)
    )


def is_certain_reference(mention: Token, person: Entity, sentences: Sequence[Sentence]) -> bool:
    """Accept a name, "I" beside its speaker, and a pronoun or noun if the only person named just before is `person`."""
    if mention.is_name:
        return True
    sentence = mention.sentence
    if mention.lower in FIRST_PERSON_PRONOUNS:
        return any(token in person.mentions for token in sentence.tokens if token.lower not in FIRST_PERSON_PRONOUNS)
    previous_tokens = sentences[sentence.index - 1].tokens if sentence.index else []
    names = [token for token in (*previous_tokens, *sentence.tokens[: mention.index]) if token.is_name]
    if any(is_role_noun(token) and token.relation in ("dobj", "pobj") for token in sentence.tokens[: mention.index]):
        return False  # "He attacked a judge because he is".
    return bool(names) and all(name in person.mentions for name in names)


def _is_near_mention(mention: Token, word: Token) -> bool:
    """No semicolon or name may lie between the two, except a name that is coordinated with `mention`."""
    start, end = sorted((mention.index, word.index))
    first_conjunct = mention.head if mention.relation == "conj" else mention
    names = {token for token in mention.sentence.tokens[start + 1 : end] if token.is_name or token.text == ";"}
    return end - start <= MAX_TOKEN_DISTANCE and names.issubset(iter_conjuncts(first_conjunct))


def _modifies_other_word(first_token: Token, last_token: Token) -> bool:
    if last_token.lower == "roma":
        return first_token.get_word_at(-1) not in ROMA_CONTEXT or last_token.get_word_at(1) in CLUB_ROLES
    following = last_token.get_neighbor(1)
    if following is None:
        return False
    if following.is_name:  # "The first black James Bond", "would have yelled at a white Ann Lee".
        return first_token.get_word_at(-1) in ("a", "an", "first", "next")
    if last_token.lower in REGIONAL_TERMS and following.lower in REGIONAL_ROLES:
        return True
    return (
        following.tag in ("NN", "NNS")
        and following.relation in ("compound", "nmod")
        and not (is_role_noun(following) or following.lower in ROLE_MODIFIERS)
    )


def _is_in_unasserted_clause(mention: Token, word: Token) -> bool:
    """Match a predicate in a question, a condition, a portrayal, or a clause that someone says or believes."""
    for ancestor in word.iter_ancestors():
        if ancestor.lower == "as" and ancestor.head.lower.startswith(PORTRAYAL_STEMS):
            return True
        if ancestor is mention:
            return False
        if ancestor.tag.startswith("V"):
            is_relative_clause = ancestor.relation == "relcl" and mention not in ancestor.children
            if is_relative_clause or mention.lower in FIRST_PERSON_PRONOUNS:
                return False
            clauses = (ancestor, ancestor.head) if ancestor.relation in ("advcl", "conj", "xcomp") else (ancestor,)
            is_predicate = mention not in _get_noun_phrase(word)
            return is_predicate and any(
                clause.relation in REPORTED_RELATIONS or is_irrealis(clause) for clause in clauses
            )
    return False


def _get_noun_phrase(word: Token) -> list[Token]:
    """Return the tokens of the largest phrase around `word` that contains no verb above it."""
    while word.head is not word and not word.head.tag.startswith("V"):
        word = word.head
    return list(word.iter_subtree())
