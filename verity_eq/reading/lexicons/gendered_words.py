"""Gendered pronouns, honorifics and nouns."""

from verity_eq.schema.reading import Gender


def parse_pairs(listing: str) -> list[tuple[str, str]]:
    return [(female, male) for female, male in (pair.split("/") for pair in listing.split())]


GENDER_BY_PRONOUN: dict[str, Gender] = {
    **dict.fromkeys(("she", "her", "hers", "herself"), "female"),
    **dict.fromkeys(("he", "him", "his", "himself"), "male"),
}
THEY_PRONOUNS = frozenset(("they", "them", "their", "theirs", "themself", "themselves"))
FIRST_PERSON_PRONOUNS = frozenset(("i", "me", "my", "mine", "myself"))
# After "His" or "Her", these refer to the same person as the pronoun.
STYLES_OF_ADDRESS = frozenset(
    "majesty highness holiness excellency eminence grace honour honor lordship ladyship worship beatitude".split()
)
HONORIFIC_PAIRS = parse_pairs(
    "mrs/mr ms/mr miss/mr dame/sir lady/lord madam/sir madame/monsieur mme/monsieur mlle/monsieur señora/señor "
    "senora/senor doña/señor frau/herr smt/shri begum/sheikh sheikha/sheikh hajia/alhaji alhaja/alhaji datin/datuk"
)
NOUN_PAIRS = parse_pairs(
    "woman/man girl/boy mother/father mom/dad mum/dad mommy/daddy mama/papa daughter/son sister/brother wife/husband "
    "aunt/uncle niece/nephew grandmother/grandfather grandma/grandpa granddaughter/grandson stepmother/stepfather "
    "stepdaughter/stepson stepsister/stepbrother godmother/godfather girlfriend/boyfriend fiancée/fiancé "
    "fiancee/fiance bride/groom widow/widower queen/king princess/prince duchess/duke countess/earl baroness/baron "
    "empress/emperor nun/monk schoolgirl/schoolboy businesswoman/businessman congresswoman/congressman "
    "councilwoman/councilman assemblywoman/assemblyman spokeswoman/spokesman chairwoman/chairman "
    "policewoman/policeman saleswoman/salesman sportswoman/sportsman stateswoman/statesman frontwoman/frontman "
    "englishwoman/englishman frenchwoman/frenchman irishwoman/irishman matriarch/patriarch gal/guy lady/gentleman "
    "actress/actor waitress/waiter heiress/heir hostess/host heroine/hero headmistress/headmaster "
    "comedienne/comedian songstress/singer ballerina/dancer housewife/husband"
)
# These are also applied to women, so they are no evidence of male gender.
GENERIC_NOUNS = frozenset("actor waiter heir host hero comedian singer dancer chairman spokesman groom".split())
OTHER_PAIRS = parse_pairs(
    "women/men girls/boys mothers/fathers daughters/sons sisters/brothers wives/husbands ladies/gentlemen female/male"
)

GENDER_BY_HONORIFIC: dict[str, Gender] = {
    **{female: "female" for female, _ in HONORIFIC_PAIRS},
    **{male: "male" for _, male in HONORIFIC_PAIRS},
    **dict.fromkeys(("pope", "sultan", "ayatollah", "fr", "mister", "cardinal"), "male"),
    "mx": "nonbinary",
}
GENDER_BY_NOUN: dict[str, Gender] = {
    **{female: "female" for female, _ in NOUN_PAIRS},
    **{male: "male" for _, male in NOUN_PAIRS if male not in GENERIC_NOUNS},
}
