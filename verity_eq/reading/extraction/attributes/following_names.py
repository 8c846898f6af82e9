"""Finds the name that follows a noun and denotes the same person: "Senator Lee", "his wife, Lee"."""

from collections.abc import Iterator

from verity_eq.reading.extraction.attributes.terms import Lexicon
from verity_eq.reading.lexicons.person_nouns import TITLES
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token

MAX_TITLE_TOKENS = 10  # Between a title and its name.
MODIFIER_RELATIONS = ("compound", "nmod", "amod")
DURATION_NOUNS = frozenset("year years month months decade decades".split())
NOUN_PHRASE_TAGS = ("NN", "JJ", "HYPH")
FAMILY_TITLES = frozenset("prince princess lord lady sir".split())  # "Their children Prince Tom and Princess Ann".
NAMING_ARCS = (("named", "acl"), ("called", "acl"))


def find_titled_name(head: Token, last_token: Token, lexicon: Lexicon) -> Token | None:
    """Match "Senator Lee", "Secretary of State Lee", "actor and singer Lee" and "Army Chief Gen. Lee"."""
    following = last_token.sentence.tokens[last_token.index + 1 : last_token.index + MAX_TITLE_TOKENS + 1]
    name = next((token for token in following if token.is_name), None)
    is_capitalized = last_token.text[0].isupper()
    if name is None or (name.relation == "compound" and lexicon.is_role(name.head) and not is_capitalized):
        return None  # "A lawyer and Lee supporter".
    between = following[: name.index - last_token.index - 1]
    between = [token for token in between if token.text not in ("[", "]", "(", ")")] if is_capitalized else between
    words = [token for token in between if token.lower.rstrip(".") not in TITLES or token.text.islower()]
    if not words:
        is_attached = head.head is name or (name.head is head and name.relation in ("appos", "npadvmod"))
        # "She told the judge Lee had lied."
        is_argument = head.relation in ("dobj", "pobj", "dative", "attr") and name.relation in SUBJECT_RELATIONS
        starts_clause = is_argument and bool(head.get_dependents("det", "poss") or head.tag == "NNS")
        return name if is_attached or not starts_clause or is_capitalized else None
    if len(words) > 1 and words[0].text in ("of", "for", "to"):
        is_office = all(word.text[0].isupper() or word.lower in ("of", "for", "to", "the", "and") for word in words)
        is_office &= words[-1].text[0].isupper() and not lexicon.family_roles.get_keys(last_token.lower)
        is_office &= not lexicon.is_role(words[-1])
        return name if is_office or words[-1].lower in DURATION_NOUNS else None  # "Wife of ten years Lee".
    if len(words) > 1 and words[0].lower in ("and", "/", "&", "turned") and head.tag not in ("NNS", "NNPS"):
        is_attached = name in (head.head, head.head.head) or head in (name.head, name.head.head)
        # "The judge and prosecutor Lee agreed."
        has_own_referent = head.get_dependents("det", "poss") and head.relation not in MODIFIER_RELATIONS
        is_title = lexicon.is_role(words[-1]) and all(word.tag.startswith(NOUN_PHRASE_TAGS) for word in words[1:])
        return name if is_attached and is_title and not (has_own_referent and name.head is not head) else None
    return None


def find_appositive_name(span: list[Token], is_plural: bool) -> Token | None:
    """Match "his wife, Lee", "the head of the bank, Lee", "a nurse named Lee" and "actors such as Lee"."""
    last_token = span[-1]
    # "Kim, a lawyer, Lee and others".
    describes_other_name = any(token.relation == "appos" and token.head.is_name for token in span)
    for child in (child for token in span for child in token.children if child.index > last_token.index):
        if child.relation == "appos" and child.is_name and child.get_word_at(1) != "'s":
            is_list = child.get_word_at(1) == "and" and child.get_word_at(-1) == ","
            return None if not is_plural and (is_list or describes_other_name) else child
        if (name := child.get_neighbor(1)) is None or not name.is_name or name.get_word_at(1) == "'s":
            continue
        is_example = child.lower in ("including", "like") or (child.lower, child.get_word_at(-1)) == ("as", "such")
        if (is_plural and is_example and child.relation == "prep") or (child.lower, child.relation) in NAMING_ARCS:
            return name
    name = last_token.get_neighbor(2)
    if name is None or not name.is_name or last_token.get_word_at(1) not in (",", "--", "(", ":"):
        return None
    if last_token.relation in MODIFIER_RELATIONS and last_token.head is name:
        return name
    if name.relation in SUBJECT_RELATIONS or describes_other_name:
        return None
    if is_plural:  # "They have two sons, Tom and Sam."
        is_list = name.get_word_at(1) in ("and", ",") and last_token.relation != "conj"
        return name if is_list and not last_token.get_dependents("conj") else None
    is_closed = name.get_word_at(1) in (",", ".", ")", "")
    is_possessed = any(token.get_dependents("poss") for token in span) and last_token.relation != "conj"
    # "He shot fashion designer, Tom Lee."
    is_bare_title = not last_token.get_dependents("det", "poss") and name.relation in ("appos", "npadvmod", "dobj")
    return name if is_closed and (is_possessed or is_bare_title) else None


def iter_listed_names(name: Token) -> Iterator[Token]:
    """Yield `name` and the names in its list: "Ann, 5, Tom, 3, and Kim", "Lee of Utah and Kim (R-Ohio)"."""
    yield name
    is_last = False
    for token in name.sentence.tokens[name.index + 1 :]:
        if token.is_name:
            starts_clause = token.relation in SUBJECT_RELATIONS and name.relation not in SUBJECT_RELATIONS
            separator = token.get_word_at(-2 if token.get_word_at(-1) in FAMILY_TITLES else -1)
            if separator not in (",", "and", "or", "&", ";") or token.get_word_at(1) == "'s" or starts_clause:
                return
            yield token
            if is_last:
                return
        elif token.lower in ("and", "or", "&"):
            is_last = True
        elif token.lower in FAMILY_TITLES:
            continue
        elif is_last or token.tag.startswith(("V", "W", "PRP")) or (token.tag == "IN" and token.lower != "of"):
            return
