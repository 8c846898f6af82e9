"""Dependency patterns shared by coreference, gender inference and extraction."""

from collections.abc import Iterator

from verity_eq.reading.factuality import is_irrealis
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_PRONOUN
from verity_eq.reading.lexicons.person_nouns import is_person_noun, is_plural_person_noun
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.schema.reading import Gender

BE_FORMS = frozenset("be is am are was were been being 's 'm 're".split())
BECOME_FORMS = frozenset("become becomes became becoming remain remains remained remaining".split())

# A name with one of these as its appositive is not a person.
NON_PERSON_NOUNS = frozenset(
    "city town village suburb county district region province state country island neighborhood neighbourhood company "
    "firm group organization organisation charity nonprofit bank retailer brand chain site website app magazine "
    "newspaper network band club team school university hospital film movie show series album song book novel".split()
)
# Predicate nouns that do not describe their subject: "she is a long way off".
NON_ROLE_NOUNS = NON_PERSON_NOUNS.union(
    "way bit lot time day year distance cry part case reason subject focus topic target".split()
)


def find_titles(name: Token) -> list[Token]:
    """Return the person nouns that premodify `name`: "Sen.", "actress", "Attorney General"."""
    titles = []
    for offset in (-1, -2, -3):
        word = name.get_neighbor(offset)
        if word is None or word.is_name or not is_person_noun(word.lower.rstrip(".")):
            break
        if word.tag.startswith("N") and (word.text[0].isupper() or word.head is name or name.head is word):
            titles.append(word)
    modifiers = [word for word in name.get_dependents("compound", "nmod") if word not in titles and not word.is_name]
    return titles + [word for word in modifiers if is_person_noun(word.lower) and word.get_word_at(1) != "'s"]


def find_plural_title(name: Token) -> Token | None:
    """Return the plural noun before coordinated names: "actors" in "veteran actors Lee and Kim"."""
    while name.relation == "conj" and name.head.is_name:
        name = name.head
    noun = name.get_neighbor(-1)
    is_coordinated = any(other.is_name for other in name.get_dependents("conj"))
    return noun if is_coordinated and noun and noun.tag == "NNS" and is_plural_person_noun(noun.lower) else None


def find_appositives(mention: Token) -> Iterator[Token]:
    """Yield the nouns in apposition to `mention`: "Lee, a lawyer and mother", "the lawyer, Lee"."""
    for noun in mention.get_dependents("appos"):
        if noun.index > mention.index:
            yield from (
                word for word in iter_conjuncts(noun) if is_role_noun(word) or _is_adjacent_appositive(mention, word)
            )
    head = mention.head
    if mention.relation == "appos" and not head.is_name and head.tag in ("NN", "NNP") and is_role_noun(head):
        following = head.get_neighbor(1)
        if following is mention or not (following and following.is_name):  # "Her friend Kim, Lee said".
            yield head


def _is_adjacent_appositive(mention: Token, noun: Token) -> bool:
    """Accept a noun outside the person lexicon only directly after `mention`. Rejects "Lee of Acme, a new venture"."""
    return _can_denote_role(noun) and min(token.index for token in noun.iter_subtree()) <= mention.index + 2


def find_predicate_nouns(verb: Token) -> Iterator[Token]:
    """Yield the predicate nouns of a copula: "lawyer" in "Lee is a lawyer"."""
    if verb.lower in BE_FORMS or verb.lower in BECOME_FORMS:
        for noun in verb.get_dependents("attr"):
            yield from (word for word in iter_conjuncts(noun) if _can_denote_role(word))


def find_partitive_nouns(word: Token) -> Iterator[Token]:
    """Yield the plural in "one of the finest poets" or "among the finest poets". `word` is "one" or "among"."""
    is_among = word.lower == "among" and word.get_word_at(1) != "other"
    prepositions = [word] if is_among else word.get_dependents("prep") if word.lower == "one" else []
    for preposition in prepositions:
        if preposition.lower in ("of", "among"):
            yield from (noun for noun in preposition.get_dependents("pobj") if is_plural_person_noun(noun.lower))


def find_pronoun_gender(mention: Token) -> Gender | None:
    """Return the gender of a pronoun shortly after a subject `mention`: "Lee said she", "Lee lost her seat"."""
    if mention.relation not in ("nsubj", "nsubjpass"):
        return None
    for token in mention.sentence.tokens[mention.index + 1 : mention.index + 8]:
        if token.is_name or token.lower in ('"', "and"):
            break
        if token.lower in GENDER_BY_PRONOUN:
            return GENDER_BY_PRONOUN[token.lower] if token.relation in ("nsubj", "nsubjpass", "poss") else None
    return None


def iter_conjuncts(first: Token) -> Iterator[Token]:
    yield first
    for other in first.get_dependents("conj"):
        yield from iter_conjuncts(other)


def is_role_noun(noun: Token) -> bool:
    return is_person_noun(noun.lower.rstrip(".")) or is_age_noun(noun)


def is_age_noun(noun: Token) -> bool:
    """Match the last token of "34-year-old" and "34-year old"."""
    previous_words = noun.get_word_at(-2), noun.get_word_at(-1)
    return noun.lower == "old" and (previous_words[0] == "year" or previous_words == ("-", "year"))


def _can_denote_role(noun: Token) -> bool:
    if noun.is_name or noun.tag not in ("NN", "NNP"):
        return False
    if is_role_noun(noun):
        return True
    articles = ("a", "an") if noun.tag == "NNP" or noun.relation == "conj" else ("a", "an", "the", "no")
    is_separate_list_item = noun.relation == "conj" and noun.head.relation != "attr"
    return (
        noun.lower not in NON_ROLE_NOUNS
        and not is_separate_list_item
        and any(w.lower in articles for w in noun.get_dependents("det"))
    )


def find_subject(verb: Token) -> Token | None:
    """Return the subject of `verb`, even a shared one ("Lee stood up and was angry") or the antecedent of "who"."""
    for subject in verb.get_dependents(*SUBJECT_RELATIONS):
        if subject.lower in ("who", "that"):
            clause = next(
                (ancestor for ancestor in (verb, *verb.iter_ancestors()) if ancestor.relation not in ("conj", "ccomp")),
                verb,
            )
            return clause.head if clause.relation == "relcl" else subject
        return subject
    if verb.relation == "acl":
        return verb.head
    if verb.relation == "pcomp" and (noun := verb.head.head).lower == "reputation":  # "Her reputation for being calm".
        return next(iter(noun.get_dependents("poss")), None) or (
            find_subject(noun.head) if noun.relation == "dobj" else None
        )
    if verb.relation == "pcomp" and verb.tag == "VBG" and (main_verb := verb.head.head).tag.startswith("V"):
        # "Lee won by being calm", but "they blamed Lee for being late".
        objects = main_verb.get_dependents("dobj") if verb.head.lower in ("for", "of", "as", "from") else []
        return objects[0] if objects else find_subject(main_verb)
    shares_subject = verb.relation in ("conj", "xcomp") or (verb.relation == "advcl" and verb.tag in ("VBG", "VBN"))
    if shares_subject and verb.head.tag.startswith("V"):
        objects = verb.head.get_dependents("dobj") if verb.relation == "xcomp" else []
        return objects[0] if objects else find_subject(verb.head)
    return None


def find_describing_nouns(mention: Token) -> Iterator[Token]:
    """Yield the titles, appositives and asserted predicate nouns of `mention`."""
    yield from find_titles(mention)
    yield from find_appositives(mention)
    verbs = [
        verb
        for verb in mention.get_dependents("relcl")
        if any(child.lower == "who" for child in verb.get_dependents(*SUBJECT_RELATIONS))
    ]
    for verb in verbs + [mention.head] * (mention.relation == "nsubj"):
        if not verb.get_dependents("neg") and not is_irrealis(verb):
            yield from find_predicate_nouns(verb)


def get_phrase_head(mention: Token) -> Token:
    """Return the head of the apposition that contains `mention`: "lawyer" in "his lawyer, Lee, said"."""
    while mention.relation == "appos":
        mention = mention.head
    return mention
