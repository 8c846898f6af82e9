"""Rules for definite nominals such as "the surgeon". They favour precision, and are features of `nominal_ranker`."""

from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import SPEECH_VERBS
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_NOUN
from verity_eq.reading.parser import SUBJECT_RELATIONS, Token
from verity_eq.reading.syntax_patterns import find_pronoun_gender, get_phrase_head, is_age_noun

# The role nouns that each title implies.
ROLES_BY_TITLE = {
    "dr": "doctor surgeon physician scientist researcher",
    "prof": "professor academic scientist researcher",
    "sen": "senator lawmaker republican democrat",
    "rep": "representative congressman congresswoman lawmaker republican democrat",
    "gov": "governor",
    "gen": "general",
    "rev": "pastor priest vicar",
    "sgt": "sergeant officer",
    "capt": "captain",
    "cllr": "councillor",
    "pope": "pontiff",
}
# Nouns that are used anaphorically, to avoid repeating a name.
EPITHETS = frozenset(
    "old actor actress singer songstress rapper star superstar starlet supermodel model beauty bombshell brunette "
    "blonde mogul tycoon billionaire socialite comedian hitmaker native alum veteran teenager midfielder "
    "striker heartthrob hunk diva crooner matriarch patriarch momager olympian frontman frontwoman entertainer "
    "musician scion".split()
)
# Not used as gender evidence, but a link to a man is nearly always incorrect.
FEMALE_EPITHETS = frozenset("beauty blonde bombshell brunette starlet".split())
# Epithets only with an adjective ("the young woman"). Without one, they usually denote an unnamed person.
GENERIC_EPITHETS = frozenset("man woman lady girl boy youngster".split())
# Anaphoric with a modifier: "the talent show judge". Other nouns often introduce someone: "the masked gunman".
PUBLIC_ROLES = frozenset(
    "artist author champion designer host icon judge legend personality presenter performer winner".split()
)
# Relations with one referent at a time, so that "his wife" corefers with the wife who was named.
UNIQUE_KINSHIP_NOUNS = frozenset(
    "wife husband mother father mom mum dad girlfriend boyfriend fiancé fiance fiancée fiancee widow widower".split()
)
PARENT_NOUNS = frozenset("mother father mom mum dad grandmother grandfather".split())
CHILD_COUNTS = frozenset("one two three four five six seven eight nine ten twins".split())
RESTRICTIVE_MODIFIERS = frozenset(
    "other next new first second third last same only previous future best opposing rival".split()
)


def is_parent_epithet(noun: Token) -> bool:
    """Match "mother of two" and "father-of-three", which news uses only to avoid repeating a name."""
    words = [word for word in map(noun.get_word_at, range(1, 5)) if word != "-"]
    is_count = len(words) > 1 and words[1] in CHILD_COUNTS and words[2:3] != ["of"]  # Not "mother of one of them".
    return noun.lower in PARENT_NOUNS and words[:1] == ["of"] and is_count


def is_definite(noun: Token) -> bool:
    """Match "the senator", but not "the senator who objected" or "the other senator"."""
    if not any(word.lower in ("the", "this") for word in noun.get_dependents("det")):
        return False
    is_restricted = any(word.lower in RESTRICTIVE_MODIFIERS for word in noun.get_dependents("amod"))
    clauses = [word for word in noun.get_dependents("relcl", "acl") if noun.get_word_at(1) not in (",", "--")]
    has_complement = noun.get_word_at(1) in ("of", "-") and not is_parent_epithet(noun)
    return not (is_restricted or clauses or has_complement)


def get_implied_roles(entity: Entity) -> set[str]:
    return entity.roles.union(*(ROLES_BY_TITLE[role].split() for role in entity.roles if role in ROLES_BY_TITLE))


def find_nominal_antecedent(noun: Token, previous_mentions: list[tuple[Token, Entity]]) -> Entity | None:
    # Arguments of the same verb do not corefer: "The director praised Lee".
    coarguments = {entity for token, entity in previous_mentions if get_phrase_head(token).head is noun.head}
    candidates = [
        (token, entity)
        for token, entity in reversed(previous_mentions)
        if entity not in coarguments and agrees_in_gender(noun, entity)
    ]
    for token, entity in candidates:
        if noun.lower in get_implied_roles(entity) and has_compatible_modifiers(noun, token, entity):
            return entity
    is_generic_epithet = noun.lower in GENERIC_EPITHETS and bool(noun.get_dependents("amod"))
    if (
        (is_generic_epithet or noun.lower in EPITHETS or is_parent_epithet(noun))
        and not has_referring_coargument(noun)
        and not _is_ambiguous(noun, candidates)
    ):
        for token, entity in candidates:
            if noun.sentence.index - token.sentence.index > 2:
                break
            if is_generic_epithet and (not entity.name or get_phrase_head(token).head.lower in SPEECH_VERBS):
                break  # An unnamed person, or a source who is speaking about one.
            if (
                entity.name
                and token.sentence is not noun.sentence
                and get_phrase_head(token).relation in SUBJECT_RELATIONS
            ):
                return None if get_phrase_head(token).get_dependents("conj") else entity
    return None


def is_epithet(noun: Token) -> bool:
    """Match a definite noun that avoids repeating a name: "the singer", "the new mum", "the 34-year-old lawyer"."""
    if noun.lower in PARENT_NOUNS and (noun.get_word_at(-2), noun.get_word_at(-1)) == ("the", "new"):
        return True
    has_age = noun.lower not in GENERIC_EPITHETS and any(map(is_age_noun, noun.children))
    return is_definite(noun) and (noun.lower in EPITHETS or is_parent_epithet(noun) or has_age)


def has_second_referent(noun: Token) -> bool:
    """Match either noun of "the actor and the singer", but not of "the actor and singer"."""
    return noun.relation == "conj" or any(
        other.is_name or other.tag != "NN" or other.get_dependents("det", "poss")
        for other in noun.get_dependents("conj")
    )


def continues_topic(noun: Token, entity: Entity, previous_mentions: list[tuple[Token, Entity]]) -> bool:
    """Return whether the subject `noun` redescribes `entity`: "Lee won. The chess champion was delighted."

    `entity` must be the last named subject of a main clause, or the only named person. A speaker needs an epithet,
    because "the district judge said" introduces a source.
    """
    is_described = is_definite(noun) and noun.get_dependents("amod", "compound") and noun.lower in PUBLIC_ROLES
    if noun.relation not in SUBJECT_RELATIONS or has_second_referent(noun) or has_referring_coargument(noun):
        return False
    if not (is_epithet(noun) or (is_described and noun.head.lower not in SPEECH_VERBS)):
        return False
    recent = [(token, person) for token, person in previous_mentions if noun.sentence.index - token.sentence.index <= 2]
    if any(not person.name and is_epithet(token) for token, person in recent):
        return False  # "The star met Lee. The singer smiled."
    named = [(get_phrase_head(token), person) for token, person in recent if person.name]
    if is_epithet(noun) and {person for _, person in named} == {entity}:
        return any(phrase.relation not in ("poss", "compound") for phrase, _ in named)
    for phrase, person in reversed(named):
        if phrase.relation in SUBJECT_RELATIONS and phrase.head.relation == "ROOT":
            is_previous_sentence = noun.sentence.index - phrase.sentence.index == 1
            is_topic = phrase.head.lower not in SPEECH_VERBS and not phrase.get_dependents("conj")
            return person is entity and is_previous_sentence and is_topic
    return False


def agrees_in_gender(noun: Token, entity: Entity) -> bool:
    gender = "female" if noun.lower in FEMALE_EPITHETS else GENDER_BY_NOUN.get(noun.lower)
    if gender is None and noun.lower in EPITHETS:
        gender = find_pronoun_gender(noun)
    if gender is None:
        return True
    if entity.stated_gender:
        return entity.stated_gender[0] == gender
    return (entity.female_probability if gender == "female" else 1 - entity.female_probability) > 0.15


def has_compatible_modifiers(noun: Token, mention: Token, entity: Entity) -> bool:
    """Require the modifiers of "the French president" or "the vice president" near a mention of `entity`."""
    modifiers = [
        word for word in noun.get_dependents("amod", "compound") if word.text[0].isupper() or word.lower == "vice"
    ]
    modifiers += [word for word in noun.get_dependents("amod") if word.lower in ("former", "deputy")]
    context_words = {token.get_word_at(offset) for token in entity.mentions[:8] for offset in range(-6, 9)}
    is_vice_or_former = any(
        token.get_word_at(-2) in ("vice", "former") and token.get_word_at(-1) == noun.lower
        for token in entity.mentions[:8]
    )
    if (is_vice_or_former and not modifiers) or is_other_office(noun, entity):
        return False
    return all(word.lower in context_words for word in modifiers) or noun.sentence.index - mention.sentence.index <= 1


def is_other_office(noun: Token, entity: Entity) -> bool:
    """Match "the minister" if `entity` is a shadow minister."""
    return "shadow" not in map(noun.get_word_at, (-1, -2, -3)) and any(
        token.get_word_at(-1) == noun.lower and "shadow" in map(token.get_word_at, (-2, -3, -4))
        for token in entity.mentions[:8]
    )


def _is_ambiguous(noun: Token, previous_mentions: list[tuple[Token, Entity]]) -> bool:
    """Match a non-subject epithet with several nearby people: "Lee shot Kim, and left the young man"."""
    nearby_entities = {
        entity for token, entity in previous_mentions if entity.name and noun.sentence.index - token.sentence.index <= 2
    }
    return len(nearby_entities) > 1 and get_phrase_head(noun).relation not in SUBJECT_RELATIONS


def has_referring_coargument(noun: Token) -> bool:
    """Return whether the verb of `noun` has a name or pronoun argument, which is the likelier anaphor."""
    return any(
        word.is_name or word.tag == "PRP"
        for word in noun.head.get_dependents("dobj", *SUBJECT_RELATIONS)
        if word.lower != "it"
    )
