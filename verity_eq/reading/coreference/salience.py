"""Gender-independent features of a pronoun and a candidate antecedent: syntax, distance and salience."""

import math

from verity_eq.reading.entity import Entity
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import find_subject, get_phrase_head

ROLE_INDEX_BY_RELATION = {
    "nsubj": 0,
    "nsubjpass": 0,
    "dobj": 1,
    "dative": 1,
    "pobj": 2,
    "poss": 3,
    "compound": 4,
    "nmod": 4,
}
ONE_HOT = [[float(i == j) for j in range(6)] for i in range(6)]


def extract_pair_features(
    pronoun: Token, mention: Token, entity: Entity, rank: int, in_quotes: tuple[bool, bool]
) -> list[float]:
    """`rank` is the number of nearer candidates. `in_quotes` has one flag for `pronoun` and one for `mention`."""
    phrase = get_phrase_head(mention)
    is_coordinated = phrase.relation == "conj" or bool(phrase.get_dependents("conj"))
    while phrase.relation == "conj":
        phrase = phrase.head
    sentence_distance = pronoun.sentence.index - mention.sentence.index
    ancestors = list(pronoun.iter_ancestors()) if sentence_distance == 0 else []
    is_subject = phrase.relation in SUBJECT_RELATIONS
    verb = next((ancestor for ancestor in pronoun.iter_ancestors() if ancestor.tag.startswith("V")), None)
    is_local_subject = verb is not None and sentence_distance == 0 and find_subject(verb) is phrase
    depth = sum(1 for _ in phrase.iter_ancestors())
    earlier_mentions = [other for other in entity.mentions[-12:] if other.start < pronoun.start]
    top_constituent = next(
        (ancestor for ancestor in pronoun.iter_ancestors() if ancestor.head.relation == "ROOT"), pronoun
    )
    return [
        *ONE_HOT[ROLE_INDEX_BY_RELATION.get(phrase.relation, 5)],
        *ONE_HOT[ROLE_INDEX_BY_RELATION.get(pronoun.relation, 5)],
        *ONE_HOT[min(sentence_distance, 5)],
        *ONE_HOT[min(rank, 5)],
        math.log1p(abs(pronoun.start - mention.end) / 5) / 3,
        min(pronoun.sentence.paragraph - mention.sentence.paragraph, 2),
        mention.start > pronoun.start,
        mention.lower in GENDER_BY_PRONOUN,
        entity.name is None,
        entity.name is None and any(word.lower in ("a", "an", "another") for word in mention.get_dependents("det")),
        entity.name is None and mention.tag == "NNP",
        mention.is_name and " " not in mention.text,
        mention.relation == "appos",
        is_coordinated,
        is_subject and phrase.head.relation == "ROOT",
        is_subject and phrase.head.relation in ("ccomp", "conj"),
        is_subject and phrase.head.relation in ("advcl", "relcl"),
        phrase.relation == "poss" and phrase.head.relation in SUBJECT_RELATIONS,
        phrase.relation == "pobj" and phrase.head.head.tag.startswith("N"),
        phrase.relation == "pobj" and phrase.head.lower == "by",
        phrase.relation == "pobj" and phrase.head.lower in ("to", "with", "for"),
        phrase.relation == pronoun.relation,
        min(depth, 6) / 3,
        phrase.head in ancestors,
        ancestors.index(phrase.head) / 3 if phrase.head in ancestors else 0,
        mention in ancestors or phrase in ancestors,
        is_local_subject,
        is_local_subject and pronoun.relation in ("dobj", "pobj", "dative") and not pronoun.lower.endswith("self"),
        sentence_distance == 0 and phrase.head is pronoun.head,
        sentence_distance == 0 and pronoun.head in mention.iter_ancestors() and pronoun.relation != "nsubj",
        sentence_distance == 0 and pronoun.get_word_at(-1) == "and" and pronoun.index - mention.index < 4,
        math.log1p(len(earlier_mentions)),
        math.log1p(sum(get_phrase_head(other).relation in SUBJECT_RELATIONS for other in earlier_mentions)),
        math.log1p(len(entity.mentions) - len(earlier_mentions)),
        bool(earlier_mentions) and mention is earlier_mentions[-1],
        mention.get_word_at(-1) == "(" or mention.get_word_at(1) == ")",
        pronoun.head.relation == "ROOT",
        pronoun.head.relation == "ccomp",
        top_constituent.relation in ("advcl", "prep") and top_constituent.index < top_constituent.head.index,
        in_quotes[0],
        in_quotes[1],
        in_quotes[0] != in_quotes[1],
        math.log1p(sum(other.lower in GENDER_BY_PRONOUN for other in earlier_mentions)),
        entity.mentions[0] is mention,
        entity.mentions[0].sentence.index == 0,
        sentence_distance == 0 and any(ancestor.head is phrase.head for ancestor in ancestors),
        sentence_distance == 0 and abs(pronoun.index - mention.index) <= 3,
        phrase.head.lower == pronoun.head.lower,
        pronoun.lower.endswith("self"),
    ]
