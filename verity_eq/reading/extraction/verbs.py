"""The verbs of which a person is the agent or the patient. The subject of a passive is its patient."""

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from verity_eq.reading.factuality import is_clause_negated, is_counterfactual, is_irrealis
from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.parser import SUBJECT_RELATIONS, Sentence, Token
from verity_eq.reading.syntax_patterns import find_subject, iter_conjuncts
from verity_eq.schema.reading import VerbRole

NON_PREDICATE_RELATIONS = frozenset("aux auxpass amod compound nmod prep".split())
STATIVE_LEMMAS = frozenset("be have seem become remain include".split())
LINKING_LEMMAS = frozenset("appear feel get grow look prove sound stay turn".split())  # Stative before an adjective.
# Their passive before an infinitive reports a belief or a plan, and no action on the subject: "is expected to win".
RAISING_LEMMAS = frozenset(
    "allege believe bind expect know mean report rumor rumour say schedule set slate suppose think understand".split()
)
# Their infinitive complement is asserted: "managed to win" entails "won", but "plans to win" does not.
IMPLICATIVE_LEMMAS = frozenset("begin choose come continue force get go happen help manage proceed start use".split())
UNCERTAIN_MODALS = frozenset("could might may would 'd should must".split())
RELATIVE_PRONOUNS = ("who", "whom", "that")
SPEECH_LEMMAS = load_word_list("speech_verbs") | {"speak", "talk"}
# Verbs of speech only where they introduce a clause or a quotation: "he added that", but not "he added salt".
AMBIGUOUS_SPEECH_LEMMAS = frozenset(
    "add blast boast caption charge claim conclude continue counter cry dish laugh maintain muse note observe offer "
    "plead point post propose protest reflect remember repeat scream share snap spill tease wonder write".split()
)


class VerbMatch(NamedTuple):
    mention: Token
    token: Token
    lemma: str
    role: VerbRole
    speech: bool
    negated: bool
    hypothetical: bool


def find_verbs(sentence: Sentence, mentions: Container[Token]) -> Iterator[VerbMatch]:
    """Yield one match per verb of `sentence` and argument of it in `mentions`."""
    for token in sentence.tokens:
        if not token.tag.startswith("V") or token.relation in NON_PREDICATE_RELATIONS or token.is_name:
            continue
        arguments = [
            (mention, role) for noun, role in _find_arguments(token) for mention in _resolve_noun(noun, mentions)
        ]
        if arguments and _denotes_event(token, lemma := get_verb_lemma(token.lower)):
            flags = _is_speech(token, lemma), is_verb_negated(token), is_verb_hypothetical(token)
            yield from (VerbMatch(mention, token, lemma, role, *flags) for mention, role in arguments)


@lru_cache(maxsize=20_000)
def get_verb_lemma(word: str) -> str:
    from lemminflect import getLemma  # Slow, because it imports spaCy.

    return next(iter(getLemma(word, upos="VERB")), word)


def _find_arguments(verb: Token) -> Iterator[tuple[Token, VerbRole]]:
    if subject := find_subject(verb):
        yield subject, "patient" if is_passive(verb) else "agent"
    for child in verb.children:
        if child.relation == "agent":
            yield from ((noun, "agent") for noun in child.get_dependents("pobj"))
        elif child.relation in ("dobj", "dative"):
            is_relative = child.lower in RELATIVE_PRONOUNS and verb.relation == "relcl"
            yield verb.head if is_relative else child, "patient"
        elif child.relation == "ccomp" and not child.tag.startswith("V"):  # A small clause: "called [Lee rude]".
            yield from ((noun, "patient") for noun in child.get_dependents("nsubj"))
    if not verb.get_dependents("dobj") and not is_passive(verb):
        # Adjacent coordinated verbs share an object: "arrested and charged Lee".
        for other in verb.get_dependents("conj"):
            if other.index == verb.index + 2 and subject:
                yield from ((noun, "patient") for noun in other.get_dependents("dobj") if verb.tag == other.tag)


def _resolve_noun(noun: Token, mentions: Container[Token]) -> Iterator[Token]:
    """Yield the mention of each person that the phrase headed by `noun` denotes: "her lawyer, Lee, and Kim"."""
    for conjunct in iter_conjuncts(noun):
        candidates = [conjunct, *conjunct.get_dependents("appos")]
        if conjunct.relation == "appos":
            candidates.append(conjunct.head)
        mention = next((candidate for candidate in candidates if candidate in mentions), None)
        if mention and mention.tag != "PRP$":
            yield mention
            if mention.head is conjunct and mention is not conjunct:  # "Senators Lee and Kim".
                yield from (other for other in iter_conjuncts(mention) if other is not mention and other in mentions)


def is_passive(verb: Token) -> bool:
    if verb.get_dependents("auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag != "VBN" or verb.get_dependents("aux", "nsubj"):
        return False
    if verb.relation == "conj":  # "Was arrested and charged", but "has resigned and left".
        return is_passive(verb.head)
    return verb.relation in ("acl", "advcl", "xcomp")


def _denotes_event(verb: Token, lemma: str) -> bool:
    if lemma in STATIVE_LEMMAS or not lemma.replace("-", "").isalpha():
        return False
    if lemma in LINKING_LEMMAS and verb.get_dependents("acomp", "oprd"):
        return False
    if verb.get_word_at(1) == "to" and verb.get_dependents("xcomp"):
        is_auxiliary = verb.lower in ("going", "used", "got") or lemma == "appear"
        return not is_auxiliary and not (lemma in RAISING_LEMMAS and is_passive(verb))
    return True


def _is_speech(verb: Token, lemma: str) -> bool:
    if lemma not in AMBIGUOUS_SPEECH_LEMMAS:
        return lemma in SPEECH_LEMMAS
    if is_passive(verb):
        return False
    has_quotation = not verb.get_dependents("dobj") and any(word.lower in ('"', ":") for word in verb.sentence.tokens)
    return has_quotation or verb.relation == "parataxis" or bool(verb.get_dependents("ccomp"))


def _shares_auxiliaries(verb: Token) -> bool:
    """Match the second verb of "did not eat or drink" and "could be arrested and charged"."""
    return (
        verb.relation == "conj"
        and verb.tag in ("VB", "VBN", "VBG")
        and not verb.get_dependents("aux", *SUBJECT_RELATIONS)
        and all(word.lower != "but" for word in verb.head.get_dependents("cc"))
    )


def is_verb_negated(verb: Token) -> bool:
    if is_clause_negated(verb) or (verb.relation == "pcomp" and verb.head.lower == "without"):
        return True
    inherits_negation = _shares_auxiliaries(verb) or (
        verb.relation == "xcomp" and get_verb_lemma(verb.head.lower) in IMPLICATIVE_LEMMAS
    )
    return inherits_negation and is_verb_negated(verb.head)


def is_verb_hypothetical(verb: Token) -> bool:
    auxiliaries = {word.lower for word in verb.get_dependents("aux")}
    if is_irrealis(verb) or is_counterfactual(verb) or not UNCERTAIN_MODALS.isdisjoint(auxiliaries):
        return True
    if verb.relation == "xcomp":
        is_asserted = get_verb_lemma(verb.head.lower) in IMPLICATIVE_LEMMAS and verb.head.lower != "going"
        return ("to" in auxiliaries and not is_asserted) or is_verb_hypothetical(verb.head)
    if "to" in auxiliaries:  # "Urged Lee to resign", "a plan for Lee to run".
        return True
    return _shares_auxiliaries(verb) and is_verb_hypothetical(verb.head)
