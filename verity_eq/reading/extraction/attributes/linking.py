"""Links a noun, a verb or a possessed thing in one sentence to the mentions of people that it describes."""

from collections.abc import Container
from typing import NamedTuple

from verity_eq.reading.extraction.adjective_candidates import get_span_head
from verity_eq.reading.extraction.adjectives import get_hyphenated_span
from verity_eq.reading.extraction.attributes.following_names import (
    MODIFIER_RELATIONS,
    find_appositive_name,
    find_titled_name,
    iter_listed_names,
)
from verity_eq.reading.extraction.attributes.terms import Lexicon, Term
from verity_eq.reading.extraction.verbs import get_verb_lemma, is_passive
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import BE_FORMS, BECOME_FORMS, find_subject, iter_conjuncts

MAX_DEPTH = 4  # Of nouns that describe other nouns.
FRIEND_NOUNS = frozenset("friend pal bff bestie".split())
IDENTIFYING_VERBS = frozenset("is was are were include included".split())
QUALITY_NOUNS = ("beauty", "genius")
OPENING_MARKS = (",", "(", "--", "-")
ROLE_SUFFIXES = frozenset("of in to at elect designate turned cum general".split())  # After a hyphen.
NAMING_LEMMAS = frozenset(
    "appoint brand call christen consider crown declare deem dub elect label make name nominate ordain proclaim "
    "reelect vote".split()
)
# "Served as mayor", "replaced Kim as mayor": the role is the subject's.
SUBJECT_ROLE_LEMMAS = frozenset(
    "act begin come continue emerge identify join qualify quit remain replace resign retire return run serve spend "
    "start stay step succeed take train volunteer work".split()
)
# "Described Lee as a genius": the role is the object's.
OBJECT_ROLE_LEMMAS = NAMING_LEMMAS | frozenset(
    "bill cast characterise characterize choose confirm credit denounce depict describe dismiss employ establish fire "
    "hail hire identify install introduce know list oust paint pick portray praise recognise recognize regard remember "
    "sack see select swear tap view".split()
)
FICTION_LEMMAS = frozenset("appear cast disguise dress play pose star voice".split())
TENURE_NOUNS = frozenset(
    "appointment career day decade duty experience job month position post record resignation stint tenure term time "
    "week work year role".split()
)


class Link(NamedTuple):
    mention: Token
    verb: Token | None = None  # The verb that asserts the description. None if the description is presupposed.


class Match(NamedTuple):
    link: Link
    first_token: Token
    last_token: Token
    value: str
    occupation_group: str | None = None


class SentenceLinker:
    def __init__(self, tokens: list[Token], mentions: Container[Token], lexicon: Lexicon, is_sport_page: bool) -> None:
        self.tokens, self.mentions, self.lexicon, self.is_sport_page = tokens, mentions, lexicon, is_sport_page

    def link_term(self, term: Term) -> list[Link]:
        """Return the people whom the noun `term` denotes."""
        first_token, last_token = get_hyphenated_span(term.first_token)[0], get_hyphenated_span(term.last_token)[1]
        if last_token is not term.last_token:
            suffix = self.tokens[term.last_token.index + 2]
            if suffix.lower not in ROLE_SUFFIXES and not self.lexicon.is_role(suffix):
                return []  # "Star-studded".
        elif last_token.tag.startswith("V") and not (
            last_token.head.is_name and last_token.get_neighbor(1) is last_token.head
        ):
            return []
        return self._link_span(first_token, last_token, term.is_plural, 0)

    def link_noun(self, noun: Token, depth: int = 0) -> list[Link]:
        if noun in self.mentions:
            return [Link(noun)]
        if depth > MAX_DEPTH or noun.is_name or noun.tag.startswith(("V", "PRP")):
            return []
        return self._link_span(*get_hyphenated_span(noun), noun.tag in ("NNS", "NNPS"), depth + 1)

    def link_subject(self, verb: Token, depth: int = 0, is_distributive: bool = True) -> list[Link]:
        """Return the people in the subject of `verb`. A coordinated subject counts only if `is_distributive`."""
        subject = find_subject(verb)
        if subject is None or (not is_distributive and any(c.is_name for c in subject.get_dependents("conj"))):
            return []
        subjects = iter_conjuncts(subject) if is_distributive else [subject]
        return [Link(link.mention, verb) for noun in subjects for link in self.link_person(noun, depth)]

    def link_possessor(self, noun: Token) -> list[Link]:
        while noun.relation == "conj" and not noun.get_dependents("poss", "det"):
            noun = noun.head
        return [link for possessor in noun.get_dependents("poss") for link in self.link_person(possessor)]

    def link_person(self, noun: Token, depth: int = 0) -> list[Link]:
        """Like `link_noun`, for a noun that may denote a thing."""
        return self.link_noun(noun, depth) if noun in self.mentions or self.lexicon.is_role(noun) else []

    def _link_span(self, first_token: Token, last_token: Token, is_plural: bool, depth: int) -> list[Link]:
        span = self.tokens[first_token.index : last_token.index + 1]
        head = next((token for token in span if token in self.mentions), get_span_head(first_token, last_token))
        if name := find_titled_name(head, last_token, self.lexicon) or find_appositive_name(span, is_plural):
            names = iter_listed_names(name) if is_plural else [name]
            return [Link(name) for name in names if name in self.mentions]
        if head in self.mentions:  # Not "the beauty of the plan".
            is_quality = last_token.lower in QUALITY_NOUNS and last_token.get_word_at(1) == "of"
            return [] if is_quality else [Link(head)]
        if head.relation in MODIFIER_RELATIONS and head.head.index > last_token.index:
            return self.link_noun(head.head, depth) if self._shares_referent(head, last_token) else []
        links = self._link_predicate(head, is_plural, depth)
        return links or self._link_appositive(head, first_token, is_plural, depth)

    def _shares_referent(self, modifier: Token, last_token: Token) -> bool:
        """Match the first noun of "singer and actor" and of "her rapper boyfriend", but not of "student leader"."""
        noun = modifier.head
        if last_token.get_word_at(1) in ("and", "/", ","):
            return self.lexicon.is_role(noun)
        is_relative = bool(self.lexicon.family_roles.get_keys(noun.lower) & {"standalone", "relational"})
        return (
            (is_relative or noun.lower in FRIEND_NOUNS) and modifier.tag == "NN" and noun.index == last_token.index + 1
        )

    def _link_predicate(self, noun: Token, is_plural: bool, depth: int) -> list[Link]:
        head = noun.head
        if noun.relation == "conj":
            is_second_person = noun.get_dependents("poss") and head.relation != "attr" and head.head.lower != "as"
            is_description = not head.is_name and head not in self.mentions and not head.tag.startswith("V")
            if is_description and not (is_second_person and noun.get_word_at(-3) == ",") and depth <= MAX_DEPTH:
                links = self._link_predicate(head, is_plural, depth + 1)
                return links or self._link_appositive(head, head, is_plural, depth + 1)
        elif noun.relation == "attr" and (head.lower in BE_FORMS or head.lower in BECOME_FORMS):
            return self.link_subject(head, depth, is_plural)
        elif noun.relation in ("oprd", "dobj", "ccomp", "xcomp") and head.tag.startswith("V"):
            if get_verb_lemma(head.lower) in NAMING_LEMMAS and (noun.relation != "dobj" or is_passive(head)):
                return self._link_patient(head, noun, depth)
        elif noun.relation == "pobj" and head.lower == "as" and head.get_word_at(-1) not in ("such", "well"):
            return self._link_role_phrase(head, noun, depth)
        elif noun.relation == "pobj" and is_plural and head.lower == "of" and head.head.lower == "one":
            return self.link_noun(head.head, depth)
        elif noun.relation == "pobj" and head.lower == "to" and head.head.lower in ("promoted", "elevated", "demoted"):
            return self._link_patient(head.head, noun, depth)
        elif noun.relation == "nsubj" and head.lower in IDENTIFYING_VERBS:
            # "Her father was Tom Lee", "the speakers include Lee and Kim".
            names = [name for name in head.get_dependents("attr", "dobj") if name.is_name]
            names = list(iter_listed_names(names[0])) if names and is_plural else names
            return [Link(name, head) for name in names if name in self.mentions]
        return []

    def _link_patient(self, verb: Token, noun: Token, depth: int) -> list[Link]:
        if is_passive(verb):
            return self.link_subject(verb, depth)
        objects = [*verb.get_dependents("dobj"), *noun.get_dependents("nsubj")]
        return [Link(link.mention, verb) for word in objects[:1] for link in self.link_person(word, depth)]

    def _link_role_phrase(self, preposition: Token, noun: Token, depth: int) -> list[Link]:
        """Match "served as mayor", "her years as mayor", "named Lee as mayor" and "As mayor, she ..."."""
        governor = preposition.head
        if not governor.tag.startswith("V"):
            if governor.lower.removesuffix("s") in TENURE_NOUNS and (links := self.link_possessor(governor)):
                return [] if governor.lower == "role" and noun.get_word_at(1) == "in" else links
            if governor.relation != "dobj":
                return []
            governor = governor.head
        lemma = get_verb_lemma(governor.lower)
        if lemma in FICTION_LEMMAS:
            return []
        if preposition.index < governor.index:
            return [Link(link.mention) for link in self.link_subject(governor, depth, False)]
        if lemma in OBJECT_ROLE_LEMMAS and (is_passive(governor) or governor.get_dependents("dobj")):
            return self._link_patient(governor, noun, depth)
        return self.link_subject(governor, depth) if lemma in SUBJECT_ROLE_LEMMAS else []

    def _link_appositive(self, noun: Token, first_token: Token, is_plural: bool, depth: int) -> list[Link]:
        """Match "Lee, a surgeon" and "Lee, 34, of Leeds, a surgeon"."""
        if noun.relation in (*SUBJECT_RELATIONS, "poss", "pobj", "dobj"):
            return []
        start = min([first_token.index, *(token.index for token in noun.iter_subtree() if token.tag[:1].isalpha())])
        if start < 2 or self.tokens[start - 1].lower not in OPENING_MARKS:
            return []
        previous = self.tokens[start - 2]
        if previous.lower.isdigit() and previous.get_word_at(-1) == "," and start >= 4:
            previous = self.tokens[start - 4]
        if is_plural:
            is_pair = previous.is_name and previous.relation == "conj" and noun.relation == "appos"
            return [Link(name) for name in (previous.head, previous) if is_pair and name in self.mentions]
        if noun.get_dependents("poss") and (noun.relation == "conj" or self._has_other_conjunct(noun)):
            return []  # "Lee, his wife and their son".
        if noun.relation == "appos" and noun.head.index < noun.index and noun.head in self.mentions:
            return [Link(noun.head)]
        if previous.is_name and previous in self.mentions and (noun.relation != "conj" or noun.head is previous):
            return [] if noun.relation == "conj" and self._has_other_conjunct(noun) else [Link(previous)]
        if noun.relation == "appos" and noun.head.index < noun.index:
            return self.link_noun(noun.head, depth) if self.lexicon.is_role(noun.head) or noun.head.tag == "CD" else []
        return []

    def _has_other_conjunct(self, noun: Token) -> bool:
        return any(
            other.is_name or other.tag in ("NNS", "NNPS") or other.get_dependents("poss")
            for other in noun.get_dependents("conj")
        )
