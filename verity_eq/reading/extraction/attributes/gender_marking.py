"""Finds a person's gender added to a role or an achievement: "female pilot", "the first woman to lead the bank"."""

from collections.abc import Iterator

from verity_eq.reading.extraction.attributes.following_names import NOUN_PHRASE_TAGS
from verity_eq.reading.extraction.attributes.linking import Link, Match, SentenceLinker
from verity_eq.reading.extraction.verbs import get_verb_lemma
from verity_eq.reading.parser import Token

MARKING_WORDS = frozenset("female male woman man women men lady gentleman".split())
RANKS = frozenset(
    "first second third fourth fifth sixth 1st 2nd 3rd only sole lone youngest oldest richest wealthiest fastest "
    "highest top sexiest few".split()
)
LATER_ORDINALS = frozenset("second third fourth fifth sixth 2nd 3rd".split())
RANKING_ADJECTIVES = frozenset("powerful senior influential successful decorated admired beautiful".split())
AWARD_LEMMAS = frozenset("win earn receive take scoop nominate name award".split())
MAX_MODIFIER_TOKENS = 6
# "The first woman to accuse him" counts people in a story, and is no achievement.
NON_ACHIEVEMENT_LEMMAS = frozenset("accuse allege claim come date die kill kiss love marry speak sue testify".split())


def find_gender_marking(linker: SentenceLinker) -> Iterator[Match]:
    for token in linker.tokens:
        if token.lower in MARKING_WORDS and not token.is_name and token.get_word_at(1) not in ("-", "'s"):
            if role := _find_marked_role(token, linker):
                links = linker.link_noun(role) or _link_award(role, linker)
                yield from (Match(link, token, role, f"{token.lower} {role.lower}") for link in links)
            elif rank := _find_rank(token):
                value = f"{rank.lower} {token.lower}"
                yield from (Match(link, rank, token, value) for link in linker.link_noun(token))
            elif [token.get_word_at(offset) for offset in (1, 2, 3)] == ["of", "the", "year"]:
                links = linker.link_noun(token) or _link_award(token, linker)
                year = linker.tokens[token.index + 3]
                yield from (Match(link, token, year, f"{token.lower} of the year") for link in links)


def _find_marked_role(marker: Token, linker: SentenceLinker) -> Token | None:
    is_adjective = marker.lower in ("female", "male")
    if not is_adjective and (marker.text[0].isupper() or marker.relation not in ("compound", "amod", "nmod")):
        return None
    role = None
    for token in linker.tokens[marker.index + 1 : marker.index + 1 + (MAX_MODIFIER_TOKENS if is_adjective else 2)]:
        if token.is_name or not token.tag.startswith(NOUN_PHRASE_TAGS):
            break
        if linker.lexicon.occupations.get_keys(token.lower) or token.lower in ("winner", "winners", "lead"):
            role = token
    return role


def _find_rank(noun: Token) -> Token | None:
    """Return "first" in "the first Black woman to lead it", and "powerful" in "the most powerful man in Congress"."""
    if noun.lower in ("lady", "gentleman") or noun.relation in ("amod", "compound"):
        return None
    for verb in noun.get_dependents("relcl", "acl"):
        # "The only woman he named".
        has_other_subject = any(subject.tag not in ("WP", "WDT") for subject in verb.get_dependents("nsubj"))
        if has_other_subject or get_verb_lemma(verb.lower) in NON_ACHIEVEMENT_LEMMAS:
            return None
    for token in reversed(noun.sentence.tokens[max(noun.index - MAX_MODIFIER_TOKENS, 0) : noun.index]):
        if token.lower in RANKS or (token.lower in RANKING_ADJECTIVES and token.get_word_at(-1) == "most"):
            # "A second woman, Ann Lee, said" only counts people. An achievement follows the noun: "to lead it".
            return None if token.lower in LATER_ORDINALS and not _has_complement(noun) else token
        if token.tag in ("DT", "IN", "PRP$", "POS") or token.tag in ("VBD", "VBZ", "VBP", "VB"):
            break
    return None


def _has_complement(noun: Token) -> bool:
    return bool(noun.get_dependents("relcl", "acl", "prep")) or noun.get_word_at(1) in ("ever", "to")


def _link_award(noun: Token, linker: SentenceLinker) -> list[Link]:
    """Match "Lee won best female singer"."""
    is_award = any(word.lower in ("best", "favorite", "favourite", "year") for word in noun.iter_subtree())
    verb = next((ancestor for ancestor in noun.iter_ancestors() if ancestor.tag.startswith("V")), None)
    return linker.link_subject(verb) if is_award and verb and get_verb_lemma(verb.lower) in AWARD_LEMMAS else []
