"""Finds a person's job, office or public role, as a noun ("a teacher") or a verb ("who teaches law")."""

import re
from collections.abc import Iterator

from verity_eq.reading.extraction.attributes.linking import Link, Match, SentenceLinker
from verity_eq.reading.extraction.attributes.occupation_groups import (
    find_workplace_group,
    get_noun_phrase_after,
    get_occupation_group,
)
from verity_eq.reading.extraction.attributes.terms import Lexicon, Term
from verity_eq.reading.extraction.verbs import get_verb_lemma, is_passive
from verity_eq.reading.lexicons.first_names import get_female_probability
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import iter_conjuncts

NON_SPECIALISTS = ("apologist", "scientologist", "ideologist")
POST_NOMINALS = frozenset("mp msp mep mla qc kc".split())
ROYAL_TITLE = re.compile(r"(Prince|Princess|King|Queen|Duke|Duchess) (\w+)$")
MIN_FIRST_NAME_MARGIN = 0.4  # The distance of a known first name's female probability from 0.5.
# Verbs whose object is a workplace, and the occupation that each states.
OCCUPATION_BY_VERB = {"chair": "chair", "head": "head", "direct": "director", "found": "founder"}
# The same, but only in a relative clause: "Lee, who runs the clinic".
OCCUPATION_BY_RELATIVE_VERB = {"run": "head", "lead": "head", "own": "owner", "coach": "coach", "edit": "editor"}
# Verbs that name the person after them, and the occupation and group that each states.
OCCUPATION_BY_CREDIT = {
    **dict.fromkeys(("played", "stars", "starred", "starring"), ("actor", "arts")),
    "directed": ("director", "arts"),
}
VERB_FORMS = frozenset(
    "chairs chaired heads headed directs directed founded runs ran running leads led owns coaches edits teaches taught "
    "studies star stars starred starring plays played writes serves served elected".split()
)


def find_occupations(linker: SentenceLinker) -> Iterator[Match]:
    for term in linker.lexicon.occupations.find_terms(linker.tokens):
        for link in linker.link_term(term) or _link_post_nominal(term, linker):
            is_title = term.first_token.text[0].isupper() and link.mention.index == term.last_token.index + 1
            if group := get_occupation_group(term, is_title, linker.lexicon, linker.is_sport_page):
                yield Match(link, term.first_token, term.last_token, _get_value(term), group)
    for token in linker.tokens:
        if token.lower in VERB_FORMS and token.tag.startswith("V"):
            if occupation := _get_verb_occupation(token, linker.lexicon):
                yield from (Match(link, token, token, *occupation) for link in linker.link_subject(token))
            yield from (
                Match(link, token, token, *OCCUPATION_BY_CREDIT[token.lower]) for link in _link_credits(token, linker)
            )
        elif (
            token.lower.endswith("ologist")
            and token.lower not in NON_SPECIALISTS
            and not linker.lexicon.occupations.get_keys(token.lower)
        ):
            yield from (Match(link, token, token, token.lower, "research") for link in linker.link_noun(token))
        elif token.is_name and token in linker.mentions and (title := _get_title_in_name(token)):
            yield Match(Link(token), token, token, title, "politics")


def _get_value(term: Term) -> str:
    """Return the listed term, but with the text's own ending in "spokeswoman"."""
    word = term.last_token.lower
    return re.sub(r"\w+$", lambda _: word, term.value) if word.endswith(("woman", "person")) else term.value


def _link_post_nominal(term: Term, linker: SentenceLinker) -> list[Link]:
    name = term.first_token.get_neighbor(-1)
    return linker.link_noun(name) if term.value in POST_NOMINALS and name and name.is_name else []


def _link_credits(verb: Token, linker: SentenceLinker) -> list[Link]:
    """Match "a thief played by Lee" and "a film starring Lee and Kim"."""
    if verb.lower not in OCCUPATION_BY_CREDIT:
        return []
    if verb.lower in ("played", "directed"):
        agent = verb.get_neighbor(2) if verb.get_word_at(1) == "by" else None
        nouns = [agent] if agent and agent.is_name and agent.get_word_at(1) != "'s" else []
    else:
        nouns = verb.get_dependents("dobj")
        for preposition in verb.get_dependents("prep"):
            nouns += preposition.get_dependents("pobj") if preposition.lower in ("alongside", "opposite") else []
    return [link for noun in nouns for name in iter_conjuncts(noun) if name.is_name for link in linker.link_noun(name)]


def _get_title_in_name(name: Token) -> str | None:
    """Return "prince" for "Prince Harry", in which NER includes the title, but not for "Duke Ellington"."""
    match = ROYAL_TITLE.match(name.text)
    is_first_name = match and abs(get_female_probability(match[2]) - 0.5) > MIN_FIRST_NAME_MARGIN
    return match[1].lower() if match and is_first_name else None


def _get_verb_occupation(verb: Token, lexicon: Lexicon) -> tuple[str, str] | None:
    """Return the occupation that `verb` states, and its group."""
    lemma, next_word = "found" if verb.lower == "founded" else get_verb_lemma(verb.lower), verb.get_word_at(1)
    preposition = verb.get_neighbor(1) if next_word in ("for", "in", "to") else None
    phrase = get_noun_phrase_after(preposition or verb)
    group = find_workplace_group(phrase, lexicon)
    if lemma == "elect":
        return ("lawmaker", "politics") if next_word == "to" and group == "politics" else None
    if is_passive(verb):
        return None
    if (lemma, next_word) == ("run", "for"):
        is_office = any("politics" in term.keys for term in lexicon.occupations.find_terms(phrase))
        return ("candidate", "politics") if is_office or group == "politics" else None
    if (lemma, next_word) == ("serve", "in"):
        is_legislature = any(word.lower in ("senate", "house", "congress", "parliament") for word in phrase)
        value = "lawmaker" if group == "politics" and is_legislature else "soldier" if group == "security" else None
        return (value, group) if value and group else None
    if lemma == "star":
        return ("star", "arts") if next_word in ("in", "as", "alongside", "opposite", "on", "with") else None
    if next_word == "for" and any(word.tag == "NNP" for word in phrase):
        return {"play": ("player", "sport"), "write": ("writer", "media")}.get(lemma)
    return _get_transitive_occupation(verb, lemma, group)


def _get_transitive_occupation(verb: Token, lemma: str, workplace_group: str | None) -> tuple[str, str] | None:
    objects = verb.get_dependents("dobj")
    is_relative = any(subject.lower == "who" for subject in verb.get_dependents("nsubj"))
    is_named_object = any(noun.tag == "NNP" for noun in objects)
    if lemma == "teach" and (is_relative or verb.get_word_at(1) == "at"):
        has_pupil = verb.get_dependents("dative") or any(noun.is_name or noun.tag == "PRP" for noun in objects)
        return None if has_pupil else ("teacher", "research" if workplace_group == "research" else "other")
    if not objects:
        return None
    if verb.lower == "directed":  # "She directed the agency to act" is an order.
        return ("director", "arts") if workplace_group == "arts" else None
    if lemma in OCCUPATION_BY_VERB:
        group = workplace_group or ("business" if lemma != "direct" and is_named_object else None)
        return (OCCUPATION_BY_VERB[lemma], group) if group else None
    if not is_relative:
        return None
    if lemma in OCCUPATION_BY_RELATIVE_VERB:
        group = {"coach": "sport", "edit": "media"}.get(lemma, workplace_group)
        return (OCCUPATION_BY_RELATIVE_VERB[lemma], group) if group else None
    if verb.lower == "studies":
        return "researcher", "research"
    return ("actor", "arts") if lemma == "play" and is_named_object else None
