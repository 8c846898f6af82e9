"""Finds the terms of a word list in a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verity_eq.reading.extraction.attributes.word_list_files import (
    WordList,
    load_default_word_lists,
    normalize_word,
    split_term,
)
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import is_role_noun

IRREGULAR_PLURALS = (("man", "men"), ("child", "children"), ("wife", "wives"))


class Term(NamedTuple):
    first_token: Token
    last_token: Token
    value: str  # The entry in the word list, in the singular.
    keys: frozenset[str]  # The keys that list it.
    is_plural: bool


class TermIndex:
    def __init__(self, word_list: WordList) -> None:
        keys_by_term: dict[str, frozenset[str]] = {}
        for key, term in word_list.entries:
            keys_by_term[term] = keys_by_term.get(term, frozenset()) | {key}
        self._entries: dict[tuple[str, ...], tuple[str, frozenset[str], bool]] = {}
        for term, keys in keys_by_term.items():
            words = split_term(term)
            self._entries[words] = term, keys, False
            for plural in _pluralize_word(words[-1]):
                self._entries.setdefault((*words[:-1], plural), (term, keys, True))
        self._words_by_key: dict[str, set[str]] = defaultdict(set)
        for words, (_, keys, _) in self._entries.items():
            for key in keys if len(words) == 1 else ():
                self._words_by_key[key].add(words[0])
        self._prefixes = {words[:length] for words in self._entries for length in range(1, len(words) + 1)}
        # Every surface form of a first word, so that most tokens cost one set lookup.
        self._first_words = {
            form + suffix
            for word, *_ in self._entries
            for form in (word, *(word[:-3] + ending for ending in ("woman", "women", "person")))
            for suffix in ("", ".")
            if normalize_word(form) == word
        }

    def get_keys(self, word: str) -> frozenset[str]:
        """Return the keys that list `word`, a lower-case term in the singular or plural."""
        entry = self._entries.get((normalize_word(word),) if word.isalpha() else split_term(word))
        return entry[1] if entry else frozenset()

    def get_words(self, key: str) -> set[str]:
        """Return the one-word terms under `key`, with their plurals."""
        return self._words_by_key[key]

    def find_terms(self, tokens: Sequence[Token]) -> Iterator[Term]:
        """Yield the longest non-overlapping terms that start in `tokens`, except those under `excluded`."""
        next_index = 0
        for token in [token for token in tokens if token.lower in self._first_words]:
            if token.index >= next_index and not token.is_name and (term := self._match_term(token)):
                next_index = term.last_token.index + 1
                if "excluded" not in term.keys:
                    yield term

    def _match_term(self, first_token: Token) -> Term | None:
        words: tuple[str, ...] = ()
        term = None
        for token in first_token.sentence.tokens[first_token.index :]:
            if token.lower == "-":
                continue
            words += (normalize_word(token.lower),)
            if words not in self._prefixes or token.is_name:
                break
            if entry := self._entries.get(words):
                term = Term(first_token, token, *entry)
        return term


class Lexicon(NamedTuple):
    appearance: TermIndex
    descriptive_nouns: TermIndex
    family_roles: TermIndex
    occupations: TermIndex
    workplaces: TermIndex

    def is_role(self, token: Token) -> bool:
        """Return whether `token` is a noun for a person."""
        indexes = self.occupations, self.family_roles, self.descriptive_nouns
        return is_role_noun(token) or any(index.get_keys(token.lower) for index in indexes)


def build_lexicon(custom_word_lists: Sequence[WordList] = ()) -> Lexicon:
    word_lists = load_default_word_lists() | {word_list.name: word_list for word_list in custom_word_lists}
    return Lexicon(**{name: TermIndex(word_list) for name, word_list in word_lists.items()})


def _pluralize_word(word: str) -> Iterator[str]:
    yield word + "es" if word.endswith(("s", "sh", "ch", "x")) else word + "s"
    if word.endswith(("y", "o")):
        yield word[:-1] + "ies" if word.endswith("y") else word + "es"
    yield from (word.removesuffix(ending) + plural for ending, plural in IRREGULAR_PLURALS if word.endswith(ending))
