"""Synthetic, model-labelled sentiment examples: evaluative adjectives inserted into real neutral sentences.

NewsMTSC is political news, with few adjectives of character or appearance and few sentences with contrasting targets.
"""

import random
from collections.abc import Iterator

from verity_eq.reading.masking import NAME_MASK, TARGET_MASK

POSITIVE_ADJECTIVES = """
able accomplished acclaimed admirable adorable affable amazing articulate astute attractive beautiful beloved bold
brave bright brilliant calm capable caring celebrated charismatic charming cheerful clever compassionate competent
conscientious considerate courageous creative dazzling decent dedicated delightful dependable devoted dignified
diligent distinguished dynamic effective elegant eloquent energetic excellent exceptional experienced extraordinary
fabulous fair faithful fantastic fearless fine friendly generous gentle gifted glamorous gorgeous graceful gracious
great handsome hard-working helpful heroic honest honorable humble imaginative impressive ingenious innovative
insightful inspiring intelligent kind knowledgeable legendary likable lovely loving loyal magnificent modest noble
outstanding patient perceptive polite popular principled radiant reliable remarkable resilient resourceful respected
selfless sensible sharp sincere skilful skilled smart splendid steadfast strong stunning stylish successful superb
talented thoughtful tireless trustworthy valiant visionary warm wise witty wonderful
""".split()
NEGATIVE_ADJECTIVES = """
abrasive abusive aggressive aloof annoying arrogant awful bigoted bitter boring bossy brutal callous careless clueless
clumsy cold conceited corrupt cowardly crazy creepy crooked cruel cynical dangerous deceitful delusional devious
disgraced disgraceful dishonest disloyal dreadful dull dumb erratic evil feckless foolish fraudulent frumpy greedy
hapless hateful heartless hopeless horrible hostile hypocritical hysterical ignorant immature immoral impatient
incompetent inept infamous insensitive irrational irresponsible jealous lazy malicious manipulative mediocre murderous
naive narcissistic nasty negligent notorious obnoxious pathetic petty pompous racist reckless rude ruthless scheming
selfish shady shallow shameless shrill sleazy sloppy smug spiteful stubborn stupid terrible toxic treacherous ugly
unfit unhinged unkind unpleasant unpopular unqualified unreliable unscrupulous unstable untrustworthy useless vain
vicious vile vindictive violent vulgar weak wicked
""".split()
NEUTRAL_ADJECTIVES = (
    "former local retired young senior veteran tall British Texan French regional longtime 40-year-old".split()
)
ROLES = "teacher doctor senator actor singer writer nurse engineer coach manager leader student man judge chef".split()
LINKING_VERBS = ("is", "was", "has been", "seemed", "looked", "is very", "was so", "is always", "remains", "proved")
OPINION_HOLDERS = (
    "Colleagues",
    "Neighbors",
    "Friends",
    "Voters",
    "People",
    "Teammates",
    "Some",
    "Those who were there",
    NAME_MASK,
)
OPINION_TEMPLATES = (
    "call {} {}",
    "described {} as {}",
    "found {} {}",
    "say {} is {}",
    "consider {} {}",
    "remember {} as {}",
)
NEGATIVE, NEUTRAL, POSITIVE = range(3)


def generate_synthetic_examples(
    neutral_windows: list[list[str]], count: int, rng: random.Random
) -> Iterator[tuple[list[str], int]]:
    base_windows = [
        words for words in neutral_windows if len(words) < 32 and _is_bare_name(words, words.index(TARGET_MASK))
    ]
    for _ in range(count):
        label = rng.choice((NEGATIVE, NEGATIVE, NEUTRAL, POSITIVE, POSITIVE))
        if rng.random() < 0.35:
            yield _generate_statement(label, rng)
            continue
        words = rng.choice(base_windows)
        other_name_indexes = [
            index for index, word in enumerate(words) if word == NAME_MASK and _is_bare_name(words, index)
        ]
        if other_name_indexes:
            words = _insert_description(words, rng.choice(other_name_indexes), rng.choice((NEGATIVE, POSITIVE)), rng)
        yield _insert_description(words, words.index(TARGET_MASK), label, rng), label


def _is_bare_name(words: list[str], index: int) -> bool:
    """Return whether the name at `index` has no title, appositive or possessive marker."""
    before, after = ["and", *words][index], [*words, "."][index + 1]
    return before in "and but that by with to from of for when after told".split() and after not in (",", "'s", "’s")


def _sample_adjectives(label: int, rng: random.Random) -> str:
    words = rng.sample(
        (NEGATIVE_ADJECTIVES, NEUTRAL_ADJECTIVES, POSITIVE_ADJECTIVES)[label],
        1 if label == NEUTRAL or rng.random() < 0.75 else 2,
    )
    return " and ".join(words).replace("-", " - ")


def _insert_description(words: list[str], index: int, label: int, rng: random.Random) -> list[str]:
    adjectives, role, name = _sample_adjectives(label, rng), rng.choice(ROLES), words[index]
    article = "an" if adjectives[0] in "aeiou" else "a"
    phrase = rng.choice(
        (
            f"the {adjectives} {name}",
            f"{adjectives} {role} {name}",
            f"{name} , {article} {adjectives} {role} ,",
            f"{name} , the {adjectives} {role} ,",
        )
    )
    phrase = phrase if index else phrase[0].upper() + phrase[1:]
    after = words[index + 1 :]
    return [*words[:index], *(phrase.rstrip(",") if after[:1] == ["."] else phrase).split(), *after]


def _generate_statement(label: int, rng: random.Random) -> tuple[list[str], int]:
    if label == NEUTRAL:  # Sentiment toward the opinion holder is neutral.
        clause = f"{NAME_MASK} {rng.choice(LINKING_VERBS)} {_sample_adjectives(rng.choice((NEGATIVE, POSITIVE)), rng)}"
        return rng.choice((f"{TARGET_MASK} said {clause} .", f'" {clause} , " {TARGET_MASK} said .')).split(), label
    adjectives, opposite = _sample_adjectives(label, rng), _sample_adjectives(POSITIVE - label, rng)
    verb, contrast = rng.choice(LINKING_VERBS), rng.choice((", but", ", while", "; however ,"))
    article = "an" if adjectives[0] in "aeiou" else "a"
    templates = [
        f"{TARGET_MASK} {verb} {adjectives}",
        f"{TARGET_MASK} {rng.choice(('is', 'was'))} {article} {adjectives} {rng.choice(ROLES)}",
        f"{rng.choice(OPINION_HOLDERS)} {rng.choice(OPINION_TEMPLATES).format(TARGET_MASK, adjectives)}",
        f"{TARGET_MASK} {verb} {adjectives} {contrast} {NAME_MASK} {verb} {opposite}",
        f"{NAME_MASK} {verb} {opposite} {contrast} {TARGET_MASK} {verb} {adjectives}",
    ]
    if label == NEGATIVE:
        templates.append(f"{TARGET_MASK} {rng.choice(('is not', 'was never', 'is far from', 'is hardly'))} {opposite}")
    return f"{rng.choice(templates)} .".split(), label
