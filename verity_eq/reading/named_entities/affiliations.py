"""The organization that the text states a person to belong to. Nothing is inferred from co-occurrence."""

from bisect import bisect_right
from collections.abc import Iterator

from verity_eq.reading.entity import Entity
from verity_eq.reading.factuality import is_irrealis
from verity_eq.reading.lexicons.person_nouns import is_person_noun
from verity_eq.reading.named_entities.classifier import EntitySpan
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import find_describing_nouns

MAX_ROLE_TOKENS = 6
POSSESSIVES = ("'s", "'")
ROLE_PREPOSITIONS = frozenset("of at for with from in".split())
NAME_PREPOSITIONS = frozenset(("of", "from", "at"))
PAST_MODIFIERS = frozenset(
    "former formerly ex retired onetime erstwhile previously emeritus aspiring prospective".split()
)
# Person nouns that relate someone to an organization without making them a part of it.
OUTSIDER_NOUNS = frozenset(
    "critic opponent fan supporter customer client user victim patient passenger rival enemy foe target expert friend "
    "ally graduate alumnus alumna donor watcher biographer skeptic sceptic admirer viewer reader subscriber guest "
    "visitor hostage prisoner suspect witness plaintiff defendant applicant".split()
)
# Roles that the lexicon of person nouns lacks, because they also name things.
ROLE_NOUNS = frozenset("head chair lead counsel faculty".split())
PREPOSITIONS_BY_VERB = {
    **dict.fromkeys(("works", "working"), ("at", "for", "with")),
    **dict.fromkeys(("teaches", "studies", "researches", "lectures", "specializes", "specialises"), ("at",)),
    **dict.fromkeys(("plays", "writes", "reports", "covers", "speaks"), ("for",)),
}
LEADING_VERBS = frozenset("heads leads runs directs chairs manages coaches owns founded".split())
CLAUSE_WORDS = frozenset("who whose which that when where while but as to by on about against after before".split())


class AffiliationFinder:
    def __init__(self, entities: list[EntitySpan]) -> None:
        """`entities` must be in document order."""
        self._entities = entities
        self._starts = [entity.start for entity in entities]

    def find_affiliation(self, person: Entity) -> EntitySpan | None:
        """Return the first organization stated for `person`. A past or supposed one does not count."""
        mentions = person.mentions if self._entities else ()
        return next((span for mention in mentions for span in self._generate_matches(mention) if span), None)

    def _generate_matches(self, mention: Token) -> Iterator[EntitySpan | None]:
        if mention.is_name:
            yield self._match_before_role(mention)
            yield self._match_after_name(mention)
        for noun in find_describing_nouns(mention):
            if _is_member_role(noun) and not _is_past_role(noun):
                yield self._match_after_role(noun) or self._match_before_role(noun)
        verbs = [verb for verb in mention.get_dependents("relcl") if verb.get_word_at(-1) in ("who", "now", "also")]
        for verb in verbs + [mention.head] * (mention.relation in SUBJECT_RELATIONS):
            yield self._match_verb(verb)

    def _match_before_role(self, word: Token) -> EntitySpan | None:
        """Match "Acme chief executive Ann Lee", "Acme's Ann Lee" and "an Acme spokesman". `word` is the last word."""
        has_role = not word.is_name
        for offset in range(-1, -MAX_ROLE_TOKENS - 1, -1):
            token = word.get_neighbor(offset)
            if token is None or token.is_name or token.lower in PAST_MODIFIERS or token.lower in OUTSIDER_NOUNS:
                return None
            if span := self._get_organization(token):
                first = self._get_first_token(token, span)
                # "Director of Acme Ann Lee" has its role before the organization.
                has_role = has_role or token.get_word_at(1) in POSSESSIVES or self._follows_role(first)
                # In "told Reuters President Lee was ill", the organization is an object.
                is_object = token.relation in ("dobj", "dative") or (
                    word.relation != "dobj" and first.get_word_at(-1) in ("told", "tells")
                )
                return span if has_role and not is_object and not _is_past_role(first) else None
            if not (token.tag.startswith(("NN", "JJ")) or token.lower in ("-", *POSSESSIVES)):
                return None
            has_role = has_role or _is_member_role(token)
        return None

    def _match_after_name(self, name: Token) -> EntitySpan | None:
        """Match "Lee of Acme" and "Lee, from Acme", but not "accused Lee at the Senate"."""
        preposition = name.get_neighbor(2 if name.get_word_at(1) == "," else 1)
        if preposition is None or preposition.lower not in NAME_PREPOSITIONS:
            return None
        if preposition.lower != "of" and (preposition.head is not name or name.relation in ("dobj", "pobj")):
            return None
        return self._match_object(preposition)

    def _match_after_role(self, noun: Token) -> EntitySpan | None:
        """Match "a biologist at Acme" and "professor of law and ethics at Acme"."""
        for token in noun.sentence.tokens[noun.index + 1 : noun.index + 2 + MAX_ROLE_TOKENS]:
            if token.lower in ROLE_PREPOSITIONS and (span := self._match_object(token)):
                return span
            is_in_phrase = token.tag.startswith(("NN", "JJ", "DT")) or token.lower in ("-", "and", *ROLE_PREPOSITIONS)
            if token.is_name or not is_in_phrase or token.lower in PAST_MODIFIERS or token.lower in OUTSIDER_NOUNS:
                break
        return None

    def _match_verb(self, verb: Token) -> EntitySpan | None:
        """Match "works at Acme", "studies whales at Acme" and "heads Acme"."""
        if verb.lower not in PREPOSITIONS_BY_VERB and verb.lower not in LEADING_VERBS:
            return None
        if verb.get_dependents("neg") or is_irrealis(verb) or verb.get_word_at(-1) in ("was", "been"):
            return None
        if verb.lower in LEADING_VERBS and (span := self._match_object(verb)):
            return span
        prepositions = PREPOSITIONS_BY_VERB.get(verb.lower, ("at",))
        for token in verb.sentence.tokens[verb.index + 1 : verb.index + 2 + MAX_ROLE_TOKENS]:
            if token.lower in prepositions:
                return self._match_object(token)
            if token.is_name or token.lower in CLAUSE_WORDS or token.lower == ",":
                break
        return None

    def _match_object(self, governor: Token) -> EntitySpan | None:
        """Return the organization that follows `governor`, after modifiers such as "the London-based charity"."""
        tokens = governor.sentence.tokens
        for token in tokens[governor.index + 1 : governor.index + 1 + MAX_ROLE_TOKENS]:
            if span := self._get_organization(token):
                following = next((other for other in tokens[token.index :] if other.start >= span.end), None)
                # In "a lawyer for Acme workers", the organization only modifies the object.
                return None if following and following.tag == "NNS" and following.head is governor else span
            is_modifier = token.tag.startswith(("NN", "JJ")) or token.lower in ("the", "-", "based", *POSSESSIVES)
            if token.is_name or not is_modifier:
                break
        return None

    def _follows_role(self, first: Token) -> bool:
        offset = -2 if first.get_word_at(-1) == "the" else -1
        role = first.get_neighbor(offset - 1)
        return (
            first.get_word_at(offset) in ("of", "at", "for")
            and role is not None
            and _is_member_role(role)
            and not _is_past_role(role)
        )

    def _get_organization(self, token: Token) -> EntitySpan | None:
        index = bisect_right(self._starts, token.start)
        span = self._entities[index - 1] if index else None
        return span if span and span.kind == "organization" and token.start < span.end else None

    def _get_first_token(self, token: Token, span: EntitySpan) -> Token:
        return next(other for other in token.sentence.tokens if other.start >= span.start)


def _is_member_role(noun: Token) -> bool:
    word = noun.lower.rstrip(".")
    return (is_person_noun(word) or word in ROLE_NOUNS) and word not in OUTSIDER_NOUNS


def _is_past_role(word: Token) -> bool:
    """Match a role or an organization that follows "former" within its noun phrase, and the predicate of "was"."""
    if word.relation == "attr" and word.head.lower in ("was", "were", "been"):
        return True
    for token in reversed(word.sentence.tokens[max(word.index - MAX_ROLE_TOKENS, 0) : word.index]):
        if token.lower in PAST_MODIFIERS or (token.lower == "then" and token.get_word_at(1) == "-"):
            return True
        if not (token.tag.startswith(("NN", "JJ")) or token.lower in ("-", "the", "a", "an")):
            break
    return word.get_word_at(1) == "emeritus"
