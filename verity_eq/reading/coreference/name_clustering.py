"""Clusters a page's name mentions by person: "Amara Okafor", "Okafor" and "Amara" form one cluster."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache

from nicknames import NickNamer

from verity_eq.reading.coreference.aliases import find_alias_pairs
from verity_eq.reading.entity import Entity
from verity_eq.reading.gender.given_names import find_given_name
from verity_eq.reading.gender.honorifics import get_honorific_gender
from verity_eq.reading.lexicons.first_names import get_female_probability
from verity_eq.reading.lexicons.person_nouns import TITLES
from verity_eq.reading.name_formats import ROMAN_NUMERAL, is_name_suffix, normalize_suffix, uninvert_name
from verity_eq.reading.ner import NAME_PARTICLES, is_headline
from verity_eq.reading.normalization import fold_text
from verity_eq.reading.parser import Token
from verity_eq.reading.syntax_patterns import find_appositives, find_pronoun_gender, find_titles
from verity_eq.schema.reading import Gender

WORD = re.compile(r"[^\W\d_][\w'’.]*(?:-[\w'’]+)*")
NICKNAME = re.compile(r"""(?<= )["“‘'(](?!t )([^"”)]+)["”’')]?(?= |$)""")
KINSHIP_NOUNS = frozenset("husband father son brother dad uncle nephew grandson grandfather cousin widower".split())


@dataclass(eq=False)
class NameCluster:
    """The name mentions of one person, with the attributes used to match further mentions."""

    words: tuple[str, ...]  # Normalized words of the longest mention.
    suffix: str
    honorific: Gender | None
    entity: Entity
    aliases: set[str] = field(default_factory=set)
    titles: set[str] = field(default_factory=set)
    full_mentions: list[Token] = field(default_factory=list)

    @property
    def gender(self) -> Gender | None:
        return self.honorific or self.entity.first_name_gender

    @property
    def is_relative(self) -> bool:
        """Whether the person is introduced as a relative, and so is a less likely referent of the surname."""
        return any(
            noun.masked.lower() in KINSHIP_NOUNS or (noun.get_word_at(-1), noun.lower) == ("first", "lady")
            for mention in self.full_mentions[:2]
            for noun in (*find_titles(mention), *find_appositives(mention))
        )


def cluster_names(names: list[Token]) -> list[Entity]:
    clusters_by_word: dict[str, list[NameCluster]] = defaultdict(list)
    clusters: list[NameCluster] = []
    gender_by_word = _vote_pronoun_genders(names)
    # Longest first, so that every candidate cluster exists before a shorter form is matched.
    for name in sorted(
        names, key=lambda name: (-len(normalize_name(name.text)[0]), get_honorific_gender(name) is None)
    ):
        words, suffix = normalize_name(name.text)
        candidates = [
            cluster for cluster in dict.fromkeys(clusters_by_word[words[-1]][-30:]) if _is_compatible(cluster, name)
        ]
        cluster = _select_cluster(candidates, name, gender_by_word.get(words[0]))
        if cluster is None:
            clusters.append(cluster := _create_cluster(name))
        for word in _get_index_keys(name) - cluster.aliases:
            cluster.aliases.add(word)
            clusters_by_word[word].append(cluster)
        cluster.suffix = cluster.suffix or suffix
        cluster.honorific = cluster.honorific or get_honorific_gender(name)
        cluster.titles |= {title.lower for title in find_titles(name)}
        cluster.entity.mentions.append(name)
        if len(words) > 1:
            cluster.full_mentions.append(name)
            if not cluster.entity.first_name:  # The longest mention had only initials.
                cluster.entity.first_name, cluster.entity.female_probability = _find_first_name(name)
    for cluster in clusters:
        cluster.entity.name = _select_display_name(cluster.entity.mentions)
    entities = _merge_aliases([cluster.entity for cluster in clusters], names)
    for entity in entities:
        entity.mentions.sort(key=lambda mention: mention.start)
    return sorted(entities, key=lambda entity: entity.mentions[0].start)


def _merge_aliases(entities: list[Entity], names: list[Token]) -> list[Entity]:
    """Merge each alias into the entity that introduces it, which keeps its name and its first-name evidence."""
    entity_by_mention = {mention: entity for entity in entities for mention in entity.mentions}
    for name, alias in find_alias_pairs(names):
        entity, alias_entity = entity_by_mention[name], entity_by_mention[alias]
        if entity is not alias_entity:
            entity.mentions += alias_entity.mentions
            entity_by_mention |= dict.fromkeys(alias_entity.mentions, entity)
            if not entity.first_name and " " not in (entity.name or ""):
                entity.first_name, entity.female_probability = alias_entity.first_name, alias_entity.female_probability
    return list(dict.fromkeys(entity_by_mention.values()))


def _split_name(name: str) -> tuple[list[str], str]:
    """Return the words of `name` in natural order, without a nickname, and its normalized suffix or ""."""
    words = WORD.findall(re.sub(r" ['’]t ", " ", NICKNAME.sub("", uninvert_name(name))))
    suffix = normalize_suffix(words.pop()) if len(words) > 1 and is_name_suffix(words[-1]) else ""
    return words or [name], suffix


@lru_cache(maxsize=50_000)
def normalize_name(name: str) -> tuple[tuple[str, ...], str]:
    """Return the distinguishing words of `name`, and its suffix (such as "jr") or ""."""
    surface_words, suffix = _split_name(name)
    words = [re.sub("^(al|el)-", "", fold_text(word).rstrip(".'")) or word for word in surface_words]
    kept = [w for i, w in enumerate(words) if w not in NAME_PARTICLES or (i == 0 and name[0].isupper() and w == "al")]
    return tuple(kept or words), suffix


def _get_index_keys(name: Token) -> set[str]:
    nicknames = {fold_text(word) for nickname in NICKNAME.findall(name.text) for word in nickname.split()[-1:]}
    words = set(normalize_name(name.text)[0]) | nicknames
    first, *rest = normalize_name(name.text)[0]
    hyphen_parts = {part for word in rest for part in word.split("-") if len(part) > 2}
    return words | hyphen_parts | (load_nicknames().nicknames_of(first) if rest else set())


def _is_compatible(cluster: NameCluster, name: Token) -> bool:
    words, suffix = normalize_name(name.text)
    honorific = get_honorific_gender(name)
    if honorific and cluster.gender not in (None, honorific) and (cluster.honorific or len(words) == 1):
        return False
    if suffix and cluster.suffix and suffix != cluster.suffix:
        return False
    if len(words) == 1:
        # A titled word is a surname: "Dr Bill" is not William.
        return words[0] in cluster.words or not find_titles(name)
    if suffix != cluster.suffix and (suffix or cluster.suffix) != "sr" and _is_suffix_distinctive(cluster, name):
        return False
    if _has_different_middle_initial(words, cluster.words):
        return False
    if set(words) <= set(cluster.words):
        return True
    if len(words) >= len(cluster.words) and words[-1] in cluster.words[1:-1]:
        return False  # "Lee Ji Min" and "Lee Min Ho".
    return words[-1] in "-".join(cluster.words[1:]).split("-") + list(cluster.words[1:]) and _matches_given_name(
        words[0], cluster
    )


def _has_different_middle_initial(words: tuple[str, ...], other_words: tuple[str, ...]) -> bool:
    """Distinguish "George W. Bush" from "George H. W. Bush" and "George P. Bush"."""
    if min(len(words), len(other_words)) < 3 or words[0] != other_words[0]:
        return False
    are_initials = all(len(middle.split(".")[0]) == 1 for middle in (words[1], other_words[1]))
    return are_initials and words[1][0] != other_words[1][0]


def _is_suffix_distinctive(cluster: NameCluster, name: Token) -> bool:
    """A suffix mismatch separates "Donald Trump Jr." from "Donald Trump", but a shorter mention may omit the suffix."""
    words, suffix = normalize_name(name.text)
    return bool(suffix) or len(words) == len(cluster.words)


def _matches_given_name(given_name: str, cluster: NameCluster) -> bool:
    cluster_given_name = cluster.words[0]
    if len(given_name) == 1 or len(cluster_given_name) == 1:
        return given_name[0] == cluster_given_name[0]
    if (
        abs(get_female_probability(given_name) - get_female_probability(cluster_given_name)) > 0.8
    ):  # "Paul" and "Paula".
        return False
    short, long = sorted((given_name, cluster_given_name), key=len)
    return (
        given_name in cluster.aliases
        or cluster_given_name in load_nicknames().nicknames_of(given_name)
        or long.startswith(short)
    )


def _select_cluster(candidates: list[NameCluster], name: Token, majority_gender: Gender | None) -> NameCluster | None:
    words, suffix = normalize_name(name.text)
    if suffix and (suffixed_candidates := [cluster for cluster in candidates if cluster.suffix == suffix]):
        candidates = suffixed_candidates
    elif len(words) == 1:
        candidates = [cluster for cluster in candidates if not _refers_to_relative(cluster, name, majority_gender)]
    if len(candidates) < 2:
        return candidates[0] if candidates else None
    pronoun_gender, titles = find_pronoun_gender(name) or majority_gender, {title.lower for title in find_titles(name)}

    def score_cluster(cluster: NameCluster) -> float:
        earlier_offsets = [mention.start for mention in cluster.full_mentions if mention.start < name.start]
        return (
            6 * (words[0] in cluster.words)
            + 4 * bool(titles & cluster.titles)
            + (0 if None in (pronoun_gender, cluster.gender) else 2 if pronoun_gender == cluster.gender else -2)
            + 3 * (words[0] == cluster.words[0] and len(cluster.words) > 1)
            - 2 * (cluster.is_relative or cluster.suffix == "jr")
            + 2 * bool(earlier_offsets)
            + 0.5 * min(len(cluster.entity.mentions), 4)
            + (0.5 * max(earlier_offsets) / name.start if earlier_offsets else 0)
        )

    return max(candidates, key=score_cluster)


def _refers_to_relative(cluster: NameCluster, name: Token, majority_gender: Gender | None) -> bool:
    """Detect a surname that refers to a relative of `cluster`: "Trump" where only "Melania Trump" is named in full."""
    if len(cluster.words) == 1 or normalize_name(name.text)[0][0] != cluster.words[-1] or not cluster.full_mentions:
        return False
    if get_honorific_gender(name):
        return False
    first_full_mention = cluster.full_mentions[0]
    precedes_full_mention = name.start < first_full_mention.start and not is_headline(
        [token.text for token in name.sentence.tokens]
    )
    gender_differs = None not in (majority_gender, cluster.gender) and majority_gender != cluster.gender
    is_possessor = any(
        name in noun.get_dependents("poss")
        for noun in (*find_titles(first_full_mention), *find_appositives(first_full_mention))
    )
    return (
        is_possessor
        or _holds_other_office(cluster, name)
        or (gender_differs and find_pronoun_gender(name) != cluster.gender)
        or (precedes_full_mention and cluster.is_relative and name.start > 200)
    )


def _holds_other_office(cluster: NameCluster, name: Token) -> bool:
    """Match "President Lee and Ann Lee", and "President Lee" where Ann Lee is introduced as a relative."""
    title = name.get_word_at(-1)
    if title.rstrip(".") not in TITLES or title in cluster.titles:
        return False
    is_listed_beside = any(
        mention.sentence is name.sentence
        and (between := name.sentence.tokens[name.index + 1 : mention.index])
        and all(token.lower in (",", "and", "or") for token in between)
        for mention in cluster.full_mentions
    )
    return is_listed_beside or (cluster.is_relative and title == "president")


def _vote_pronoun_genders(names: list[Token]) -> dict[str, Gender]:
    """Return the gender of each one-word name for which over 70% of the nearby pronouns agree."""
    votes: dict[str, list[Gender]] = defaultdict(list)
    for name in names:
        words = normalize_name(name.text)[0]
        if len(words) == 1 and (pronoun_gender := find_pronoun_gender(name)):
            votes[words[0]].append(pronoun_gender)
    return {
        word: gender
        for word, genders in votes.items()
        for gender in set(genders)
        if genders.count(gender) > 0.7 * len(genders)
    }


def _create_cluster(name: Token) -> NameCluster:
    first_name, probability = _find_first_name(name)
    entity = Entity(None, first_name=first_name, female_probability=probability)
    return NameCluster(*normalize_name(name.text), get_honorific_gender(name), entity)


def _find_first_name(name: Token) -> tuple[str, float]:
    words = _split_name(name.text)[0]
    conjunct = name.get_neighbor(2)
    if len(words) == 1 and name.get_word_at(1) in ("and", "&") and conjunct and conjunct.is_name:
        words += WORD.findall(conjunct.text)[1:][-1:]  # "Paul and Linda Farraway".
    return find_given_name(words, not any(title.text[0].isupper() for title in find_titles(name)))


def _select_display_name(names: list[Token]) -> str:
    form_counts = Counter(normalize_name(name.text)[0] for name in names)

    def rank_name(text: str) -> tuple[bool, int, bool, int, int]:
        # A single "Ann Lee Getty" among several "Ann Lee" is an NER boundary error.
        words = normalize_name(text)[0]
        has_boundary_error = (
            len(words) > 2 and form_counts[words] == 1 and form_counts[words[:-1]] > 1 and not form_counts[words[-1:]]
        )
        # Initials do not count, so that a rare "Ann B. Lee" still matches "Ann Lee" on other pages.
        return (
            not has_boundary_error,
            sum(len(word) > 1 for word in words),
            not text.isupper(),
            form_counts[words] * (len(words) > 1),
            len(text),
        )

    display_name = uninvert_name(max((name.text for name in names), key=rank_name))
    # Remove editorial brackets: "Ann [Lee]".
    display_name = " ".join(re.sub(r"[][]", "", NICKNAME.sub("", display_name)).split())
    if not display_name.isupper() or len(display_name) <= 3:
        return display_name
    *words, last_word = display_name.split()
    is_numeral = bool(words) and ROMAN_NUMERAL.fullmatch(last_word)
    return " ".join([*map(str.title, words), last_word if is_numeral else last_word.title()])


@cache
def load_nicknames() -> NickNamer:
    return NickNamer()
