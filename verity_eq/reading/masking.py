"""Masks that hide names and gender from the parser and the sentiment models."""

from functools import lru_cache

from verity_eq.reading.lexicons.gendered_words import HONORIFIC_PAIRS, NOUN_PAIRS, OTHER_PAIRS, parse_pairs

NAME_MASK = "Name0"  # Replaces any person's name.
TARGET_MASK = "Target0"  # Replaces the target of sentiment classification.
# "her" corresponds to both "him" and "his", so all three share one mask.
_MASK_BY_WORD = {
    **dict(NOUN_PAIRS + OTHER_PAIRS),
    **{word: "mr." for pair in HONORIFIC_PAIRS for word in pair},
    **dict(parse_pairs("gentleman/mr. mx/mr. she/he him/her his/her hers/her herself/himself")),
}


@lru_cache(maxsize=100_000)
def mask_gender(word: str) -> str:
    """Map the female and male forms of `word` to the same token, preserving case."""
    mask = _MASK_BY_WORD.get(word.lower().rstrip("."))
    if mask is None:
        return word
    if word.isupper():
        return mask.upper()
    return mask.capitalize() if word[0].isupper() else mask
