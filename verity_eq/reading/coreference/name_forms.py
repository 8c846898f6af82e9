"""Classifies a name mention as the full name, the surname, the first name or another form."""

from verity_eq.reading.coreference.name_clustering import load_nicknames, normalize_name
from verity_eq.reading.entity import Entity
from verity_eq.reading.gender.given_names import LEADING_FAMILY_NAMES, find_given_name
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC
from verity_eq.reading.lexicons.person_nouns import TITLES
from verity_eq.reading.parser import Token
from verity_eq.schema.reading import NameForm

# These titles take a first name, so a single word after them is no evidence of a surname.
FIRST_NAME_TITLES = frozenset(
    "sir dame king queen prince princess pope emperor empress sheikh sister brother father mother saint st aunt "
    "auntie uncle duke duchess lady lord sultan tsar czar".split()
)
SURNAME_TITLES = frozenset({*TITLES, *GENDER_BY_HONORIFIC}) - FIRST_NAME_TITLES
MIN_SHORT_FORM_LENGTH = 3


def classify_name_forms(person: Entity) -> dict[Token, NameForm]:
    """`other` covers people with one name, aliases, and a first name that is not alone, as in "Sir Tom"."""
    names = [mention for mention in person.mentions if mention.is_name]
    # "Mr Abe" shows that "Abe" is the formal name of Abe Shinzo, whatever its position.
    formal_names = {
        words for name in names if len(words := _get_words(name)) == 1 and _get_title(name) in SURNAME_TITLES
    }
    return {name: "surname" if _get_words(name) in formal_names else _classify_name(name, person) for name in names}


def _classify_name(mention: Token, person: Entity) -> NameForm:
    words, full_words = _get_words(mention), normalize_name(person.name or mention.text)[0]
    if len(full_words) == 1 and len(words) == 1:
        return "other"
    given_words, family_words = _split_full_name(full_words, person)
    if family_words.issuperset(words) and not given_words.issuperset(words):
        return "surname"
    if len(words) > 1 and not given_words.issuperset(words) and not _is_double_first_name(words, full_words):
        return "full"
    if len(words) > 1 or any(_is_variant(words[0], given_word) for given_word in given_words):
        has_title = (title := _get_title(mention)) in SURNAME_TITLES or title in FIRST_NAME_TITLES
        return "other" if has_title or _shares_following_surname(mention, family_words) else "first_name"
    return "other"


def _get_words(name: Token) -> tuple[str, ...]:
    return normalize_name(name.text)[0]


def _get_title(mention: Token) -> str:
    previous = mention.get_neighbor(-1)
    return previous.lower.rstrip(".") if previous and previous.text[0].isupper() else ""


def _split_full_name(full_words: tuple[str, ...], person: Entity) -> tuple[set[str], set[str]]:
    """Return the words that can stand for the given name, and those that can stand for the family name."""
    first_name_words = normalize_name(person.first_name)[0] if person.first_name else ()
    if full_words[0] in LEADING_FAMILY_NAMES and first_name_words == full_words[1:]:  # "Xi Jinping".
        return set(first_name_words), {full_words[0]}
    given_word = next((word for word in full_words[:-1] if len(word) > 1 and "." not in word), full_words[0])
    family_words = full_words[full_words.index(given_word) + 1 :]
    return {given_word}, {*family_words, *(part for word in family_words for part in word.split("-"))}


def _is_double_first_name(words: tuple[str, ...], full_words: tuple[str, ...]) -> bool:
    """Match "Mary Beth" of "Mary Beth Lee", but not "Ana Lopez" of "Ana Lopez Garcia"."""
    return words == full_words[:-1] and bool(find_given_name([words[-1]], allow_single_word=True)[0])


def _is_variant(word: str, given_word: str) -> bool:
    return (
        word == given_word
        or (len(word) >= MIN_SHORT_FORM_LENGTH and given_word.startswith(word))
        or word in load_nicknames().nicknames_of(given_word)
        or given_word in load_nicknames().nicknames_of(word)
    )


def _shares_following_surname(mention: Token, family_words: set[str]) -> bool:
    """Match "Tom" in "Tom and Ann Reed"."""
    other = mention.get_neighbor(2)
    if mention.get_word_at(1) not in ("and", "&") or other is None or not other.is_name:
        return False
    return _get_words(other)[-1] in family_words
