"""Finds descriptions of a person's body, face, hair, clothes and attractiveness."""

from collections.abc import Iterator

from verity_eq.reading.extraction.adjectives import get_hyphenated_span
from verity_eq.reading.extraction.attributes.ages import parse_number
from verity_eq.reading.extraction.attributes.following_names import MODIFIER_RELATIONS
from verity_eq.reading.extraction.attributes.linking import Link, Match, SentenceLinker
from verity_eq.reading.extraction.attributes.terms import Term
from verity_eq.reading.extraction.verbs import get_verb_lemma
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun
from verity_eq.reading.parser import Token

LOOK_FORMS = frozenset("look looks looked looking".split())
WEAR_FORMS = frozenset("wear wears wore worn wearing dressed clad".split())
WEIGHT_UNITS = frozenset("pounds lbs stone kilos kg".split())
WEIGHT_LEMMAS = frozenset("drop gain lose shed weigh".split())
COMPOUND_SUFFIXES = frozenset("haired clad skinned legged chested bodied shouldered suited eyed".split())
HEIGHT_UNITS = frozenset("foot feet ft inch inches".split())
MAX_BIRTH_WEIGHT = 14  # Pounds.
CUE_WORDS = WEAR_FORMS | WEIGHT_UNITS | COMPOUND_SUFFIXES | {"tall", "groomed"}
MANNER_ADVERBS = frozenset(
    "well smartly casually impeccably immaculately elegantly sharply neatly stylishly provocatively modestly".split()
)
QUANTITY_NOUNS = frozenset("pair set slick layer lashings mop shock head halo mass lot lots plenty hint".split())
GROOMING_LEMMAS = frozenset("bleach chop dye grow shave".split())
DESCRIBING_KEYS = frozenset(("adjectives", "compliments", "modifiers"))
GARMENT_KEYS = frozenset(("garments", "ambiguous_garments"))
THING_KEYS = GARMENT_KEYS | {"features", "body_parts"}
# "Pulled her hair", "reached under her skirt": the text handles the thing, and does not describe it.
HANDLING_LEMMAS = frozenset(
    "auction bring burn design donate drag earn find grab grope keep kiss launch lift pack pluck pull put reach remove "
    "rip search sell smell sniff stain steal stroke take tear touch unbutton unzip wash yank".split()
)
HANDLING_PREPOSITIONS = frozenset("under beneath inside into up down through off on onto from by".split())


def find_appearance(linker: SentenceLinker) -> Iterator[Match]:
    """Yield the matches other than plain adjectives, which are taken from the page's adjectives."""
    for term in linker.lexicon.appearance.find_terms(linker.tokens):
        for link in _link_term(term, linker):
            yield Match(link, term.first_token, term.last_token, term.value)
    for token in linker.tokens:
        if token.lower in CUE_WORDS:
            yield from _match_cue(token, linker)


def _link_term(term: Term, linker: SentenceLinker) -> list[Link]:
    word = term.last_token
    if "person_nouns" in term.keys and (links := linker.link_term(term)):
        return links
    if term.keys & {"adjectives", "compliments"} and not term.is_plural:
        while word.relation == "conj" and word.head.tag.startswith("JJ"):
            word = word.head
        if word.head.lower in LOOK_FORMS and word.head.tag.startswith("V") and word.relation != "amod":
            return _link_wearer(word.head, linker) if word.index > word.head.index else []
    if "adjectives" in term.keys and word.relation in ("oprd", "advcl", "advmod") and word.head.tag.startswith("V"):
        is_depictive = word.index == word.head.index + 1 and word.tag == "JJ" and word.lower != "tall"  # "Posed naked".
        return linker.link_subject(word.head) if is_depictive else []
    is_modifier = word.relation in MODIFIER_RELATIONS or word.get_word_at(1) == "-"
    if term.keys & THING_KEYS and word.tag.startswith("NN") and not is_modifier:
        return _link_thing(term, linker)
    return []


def _link_thing(term: Term, linker: SentenceLinker) -> list[Link]:
    """Link a garment or a part of the body to its possessor, or to the subject who wears or shows it."""
    noun = phrase = term.last_token
    while phrase.relation in ("conj", "appos") and phrase.head.tag.startswith("NN") and not phrase.head.is_name:
        phrase = phrase.head
    if phrase.relation == "pobj" and phrase.head.lower == "of" and phrase.head.head.lower in QUANTITY_NOUNS:
        phrase = phrase.head.head
    preposition = phrase.head if phrase.relation == "pobj" else None
    governor = preposition.head if preposition else phrase.head
    is_object = governor.tag.startswith("V") and phrase.relation in ("dobj", "pobj")
    lemma = get_verb_lemma(governor.lower) if is_object else ""
    verb_keys = linker.lexicon.appearance.get_keys(lemma)
    is_garment, is_modified = bool(term.keys & GARMENT_KEYS), _is_modified(noun, linker)
    is_worn = "wearing_verbs" in verb_keys and (not preposition or preposition.lower in ("in", "with", "for", "into"))
    is_worn |= lemma in ("put", "throw") and not preposition and governor.get_word_at(1) == "on"
    is_displayed = "display_verbs" in verb_keys and not preposition
    is_displayed &= lemma not in ("show", "reveal") or bool(governor.get_dependents("prt"))
    if not (term.keys & {"features", "garments"} or is_modified or is_displayed or (is_worn and is_garment)):
        return []
    if noun.get_dependents("poss") or (phrase.get_dependents("poss") and not noun.get_dependents("det")):
        is_handled = lemma in HANDLING_LEMMAS or (preposition and preposition.lower in HANDLING_PREPOSITIONS)
        return [] if is_handled and not is_modified else linker.link_possessor(noun) or linker.link_possessor(phrase)
    if is_worn and preposition and (names := [name for name in governor.get_dependents("dobj") if name.is_name]):
        return linker.link_noun(names[0])  # "She dressed Tom in a sailor suit."
    is_groomed = lemma in GROOMING_LEMMAS and "features" in term.keys and not preposition
    if (
        is_worn
        or is_displayed
        or is_groomed
        or (lemma == "have" and is_modified and not is_garment and not preposition)
    ):
        return _link_wearer(governor, linker)
    if preposition and preposition.lower == ("in" if is_garment else "with") and lemma not in HANDLING_LEMMAS:
        return _link_phrase(preposition, linker)
    return []


def _link_phrase(preposition: Token, linker: SentenceLinker) -> list[Link]:
    """Match "Lee in a red coat", "a man with a beard" and "she looked chic in a red coat"."""
    governor = preposition.head
    if (previous := preposition.get_neighbor(-1)) and previous in linker.mentions:
        return [Link(previous)]
    if governor.relation == "acomp":
        governor = governor.head
    for word in (governor, *governor.iter_ancestors()):
        if word.tag.startswith("V"):
            objects = word.get_dependents("dobj")
            has_person_object = any(
                noun.is_name or noun.tag == "PRP" or linker.lexicon.is_role(noun) for noun in objects
            )
            return [] if has_person_object else _link_wearer(word, linker)
        if word.is_name or linker.lexicon.is_role(word):
            return linker.link_noun(word)
        if word.tag in ("NNS", "NNPS", "PRP") or preposition.lower == "with":
            break
    return []


def _link_wearer(verb: Token, linker: SentenceLinker) -> list[Link]:
    """Link the subject of `verb`. The parser often misattaches a participle: "Lee left the party wearing red"."""
    previous = verb.get_neighbor(-1)
    if agents := [noun for agent in verb.get_dependents("agent") for noun in agent.get_dependents("pobj")]:
        is_worn = verb.lower == "worn"  # "The dress worn by Lee", but "Lee was dressed by Kim".
        return linker.link_person(agents[0]) if is_worn else linker.link_subject(verb)
    if previous and previous.lower == "--" and (name := verb.get_neighbor(-2)) and name.is_name:
        previous = name
    if verb.tag not in ("VBG", "VBN") or previous is None or not previous.tag.startswith("NN"):
        return linker.link_subject(verb)
    if previous.is_name or linker.lexicon.is_role(previous) or is_plural_person_noun(previous.lower):
        return [Link(link.mention, verb) for link in linker.link_noun(previous)]
    if verb.relation != "acl":
        return linker.link_subject(verb)
    main_verb = next((ancestor for ancestor in verb.iter_ancestors() if ancestor.tag.startswith("V")), None)
    is_depicted = verb.head.head.lower in ("of", "with")
    return linker.link_subject(main_verb) if main_verb and verb.tag == "VBG" and not is_depicted else []


def _is_modified(noun: Token, linker: SentenceLinker) -> bool:
    modifiers = noun.get_dependents("amod", "compound", "nmod")
    words = (word for modifier in modifiers for word in modifier.iter_subtree())
    return any(linker.lexicon.appearance.get_keys(word.lower) & DESCRIBING_KEYS for word in words)


def _match_cue(token: Token, linker: SentenceLinker) -> Iterator[Match]:
    first_token, last_token = get_hyphenated_span(token)
    if first_token is not token:  # "Blue-eyed" and "bikini-clad", but not "eagle-eyed".
        is_literal = bool(linker.lexicon.appearance.get_keys(first_token.lower)) or token.lower == "haired"
        if token is last_token and token.lower in COMPOUND_SUFFIXES and is_literal and token.relation == "amod":
            value = f"{first_token.lower} {token.lower}"
            yield from (Match(link, first_token, token, value) for link in linker.link_person(token.head))
    elif token.get_word_at(-1) in MANNER_ADVERBS and token.lower in ("dressed", "groomed"):
        adverb, verb = linker.tokens[token.index - 1], token.head if token.relation == "acomp" else token
        links = linker.link_person(token.head) if token.relation == "amod" else _link_wearer(verb, linker)
        yield from (Match(link, adverb, token, f"{adverb.lower} {token.lower}") for link in links)
    elif token.lower == "tall":
        if token.get_word_at(-1) in HEIGHT_UNITS and get_verb_lemma(token.head.lower) in ("be", "stand"):
            yield from (Match(link, token, token, "height") for link in linker.link_subject(token.head))
    elif token.lower in WEAR_FORMS:
        if token.tag.startswith("V") and _describes_unlisted_clothes(token, linker):
            value = "wear" if token.lower.startswith("w") else token.lower
            yield from (Match(link, token, token, value) for link in _link_wearer(token, linker))
    elif token.lower in WEIGHT_UNITS and token.relation == "dobj" and get_verb_lemma(token.head.lower) in WEIGHT_LEMMAS:
        is_small = (parse_number(token.get_word_at(-1)) or MAX_BIRTH_WEIGHT + 1) <= MAX_BIRTH_WEIGHT
        if is_small and token.head.lower.startswith("weigh") and token.lower in ("pounds", "lbs"):
            return
        first_token = min(token.head, token, key=lambda word: word.index)
        yield from (Match(link, first_token, token, "weight") for link in linker.link_subject(token.head))


def _describes_unlisted_clothes(verb: Token, linker: SentenceLinker) -> bool:
    """Match "wore black", "wore Chanel", "clad in leather" and "the dress she wore", but not "wore a wire"."""
    get_keys = linker.lexicon.appearance.get_keys
    if (verb.relation == "relcl" or verb.get_dependents("agent")) and get_keys(verb.head.lower) & GARMENT_KEYS:
        return True
    if "modifiers" in get_keys(verb.get_word_at(1)) and verb.get_neighbor(1) in verb.get_dependents("acomp", "oprd"):
        return True
    phrases = [noun for child in verb.children if child.lower == "in" for noun in child.children]
    objects = verb.get_dependents("dobj") if verb.lower.startswith("w") else phrases
    if not objects or get_keys(objects[0].lower) & THING_KEYS or verb.get_dependents("prt"):
        return False
    is_label = objects[0].tag == "NNP" and not objects[0].get_dependents("det")
    is_described = "modifiers" in get_keys(objects[0].lower) or _is_modified(objects[0], linker)
    return not verb.lower.startswith("w") or is_label or is_described
