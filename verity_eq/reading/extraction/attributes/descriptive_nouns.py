"""Finds nouns that characterize a person: "bombshell", "genius", "diva"."""

from collections.abc import Iterator

from verity_eq.reading.extraction.attributes.linking import Match, SentenceLinker


def find_descriptive_nouns(linker: SentenceLinker) -> Iterator[Match]:
    for term in linker.lexicon.descriptive_nouns.find_terms(linker.tokens):
        # A capitalized word is part of a name or a title: "Saint Paul", "American Idol".
        if term.last_token.tag.startswith("NN") and (term.last_token.text.islower() or term.first_token.index == 0):
            for link in linker.link_term(term):
                yield Match(link, term.first_token, term.last_token, term.value.replace(" ", "-"))
