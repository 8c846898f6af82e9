"""Resolves pronouns and definite nominals ("the surgeon") to entities, in document order."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from verity_eq.reading.coreference.nominal_ranker import NominalContext, has_definite_determiner, resolve_nominal
from verity_eq.reading.coreference.nominals import UNIQUE_KINSHIP_NOUNS, agrees_in_gender
from verity_eq.reading.coreference.partners import find_couples, get_reciprocal_nouns
from verity_eq.reading.coreference.ranker import Candidate, score_candidates
from verity_eq.reading.coreference.salience import extract_pair_features
from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import Utterance
from verity_eq.reading.extraction.quotations import QuotationIndex
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_NOUN, GENDER_BY_PRONOUN, THEY_PRONOUNS
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun
from verity_eq.reading.parser import SUBJECT_RELATIONS, Sentence, Token
from verity_eq.reading.syntax_patterns import find_appositives, find_titles, is_role_noun

MAX_PRECEDING_CANDIDATES = 12  # Per pronoun.
MIN_NAME_PROBABILITY = 0.015  # Clamps the first-name prior, so that the text can override it.

NON_CURRENT_MODIFIERS = frozenset("ex former first second third late then previous new future".split())


class CoreferenceResolver:
    def __init__(self, people: list[Entity], quotations: QuotationIndex, utterances: list[Utterance]) -> None:
        self.entity_by_mention = {mention: person for person in people for mention in person.mentions}
        self._quotations = quotations
        self._direct_utterances = [utterance for utterance in utterances if utterance.kind == "direct"]
        self._speaker_tokens = {utterance.speaker for utterance in self._direct_utterances}
        self._previous_mentions: list[Token] = []
        self._pronoun_counts: dict[Entity, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._relatives: dict[tuple[Entity, str], Entity] = {}
        self._partners: dict[tuple[Entity, str], set[Entity]] = defaultdict(set)
        self._has_nonbinary_person = any(person.is_nonbinary for person in people)

    def resolve(self, sentences: list[Sentence]) -> None:
        self._sentences = sentences
        for sentence in sentences:
            self._link_nominals(sentence)
            for token in sentence.tokens:
                if token in self.entity_by_mention:
                    self._link_relative(token)
                elif token.lower in GENDER_BY_PRONOUN and not _is_generic_pronoun(token):
                    self._link_pronoun(token)
                elif (
                    self._has_nonbinary_person
                    and token.lower in THEY_PRONOUNS
                    and (person := self._resolve_singular_they(token))
                ):
                    self._add_mention(token, person)
                if token in self.entity_by_mention and not self.entity_by_mention[token].credit:
                    self._previous_mentions.append(token)
            for first, second, nouns in find_couples(sentence, self.entity_by_mention):
                self._add_couple(first, second, nouns)

    def select_antecedent(self, pronoun: Token, candidates: list[Candidate]) -> Entity | None:
        """Return the most probable entity: the ranker's odds, times gender agreement, summed over its mentions."""
        if not candidates:
            return None
        odds = np.exp(score_candidates(pronoun, candidates)).tolist()
        totals: dict[Entity | None, float] = defaultdict(float, {None: 0.5})
        for candidate, weight in zip(candidates, odds, strict=True):
            totals[candidate.entity] += weight * candidate.agreement
        return max(totals, key=totals.__getitem__)

    def select_nominal_antecedent(self, context: NominalContext) -> Entity | None:
        return resolve_nominal(context)

    def _link_pronoun(self, pronoun: Token) -> None:
        # Resolve the speaker first: in '"He is kind," she said', the speaker is excluded as an antecedent.
        speaker = utterance.speaker if (utterance := self._find_utterance(pronoun)) else None
        if (
            speaker
            and speaker.lower in GENDER_BY_PRONOUN
            and speaker not in self.entity_by_mention
            and not self._find_utterance(speaker)
        ):
            self._link_pronoun(speaker)
        entity = self.select_antecedent(pronoun, list(self._generate_candidates(pronoun))) or Entity(None)
        self._add_mention(pronoun, entity)
        self._pronoun_counts[entity][GENDER_BY_PRONOUN[pronoun.lower]] += 1

    def _link_relative(self, mention: Token) -> None:
        """Record "his wife, Ann", and link a later "his wife" with the same possessor to Ann or to his only partner."""
        for noun in (*find_titles(mention), *find_appositives(mention)) if mention.is_name else (mention,):
            if noun.lower not in UNIQUE_KINSHIP_NOUNS or noun.get_word_at(-1) == "-" or noun.get_word_at(1) == "-":
                continue
            possessor = next((self.entity_by_mention.get(word) for word in noun.get_dependents("poss")), None)
            if possessor is None or any(
                word.lower in NON_CURRENT_MODIFIERS for word in noun.get_dependents("amod", "compound")
            ):
                continue
            if mention.is_name:
                self._relatives[possessor, noun.lower] = self.entity_by_mention[mention]
                self._add_couple(possessor, self.entity_by_mention[mention], get_reciprocal_nouns(noun.lower))
            elif relative := self._relatives.get((possessor, noun.lower)) or self._find_partner(possessor, noun):
                self._add_mention(mention, relative)

    def _add_couple(self, first: Entity, second: Entity, nouns: tuple[str, ...]) -> None:
        for noun in nouns if first is not second else ():
            self._partners[first, noun].add(second)
            self._partners[second, noun].add(first)

    def _find_partner(self, possessor: Entity, noun: Token) -> Entity | None:
        partners = list(self._partners[possessor, noun.lower])
        is_named = any(word.is_name for word in noun.children if word.relation != "poss")
        is_unique = len(partners) == 1 and partners[0].name and not is_named
        return partners[0] if is_unique and agrees_in_gender(noun, partners[0]) else None

    def _add_mention(self, token: Token, entity: Entity) -> None:
        self.entity_by_mention[token] = entity
        entity.mentions.insert(bisect_right(entity.mentions, token.start, key=lambda mention: mention.start), token)

    def _link_nominals(self, sentence: Sentence) -> None:
        """Link each person noun in `sentence` to an existing entity, or create an unnamed entity for it."""
        names = [token for token in sentence.tokens if token.is_name and token in self.entity_by_mention]
        describing_nouns = {noun for name in names for noun in (*find_titles(name), *find_appositives(name))}
        for noun in sentence.tokens:
            if (
                noun.is_name
                or noun in describing_nouns
                or noun.relation in ("compound", "nmod", "amod", "attr", "appos", "oprd")
            ):
                continue
            if noun.relation in ("acomp", "npadvmod") or noun.head.lower == "as" or noun.head in describing_nouns:
                continue
            if (noun.tag in ("NN", "NNP") or noun.lower == "old") and is_role_noun(noun):
                antecedent_entity = None
                if has_definite_determiner(noun):
                    nearby = [*self._previous_mentions[-60:], *(name for name in names if name.start < noun.start)]
                    mentions = [(token, self.entity_by_mention[token]) for token in nearby]
                    in_quote = self._quotations.find_at(noun.start) is not None
                    antecedent_entity = self.select_nominal_antecedent(NominalContext(noun, mentions, in_quote))
                stated_gender = (GENDER_BY_NOUN[noun.lower], "") if noun.lower in GENDER_BY_NOUN else None
                self._add_mention(
                    noun, antecedent_entity or Entity(None, stated_gender=stated_gender, roles={noun.lower})
                )

    def _generate_candidates(self, pronoun: Token) -> Iterator[Candidate]:
        following_mentions = [
            token for token in pronoun.sentence.tokens[pronoun.index + 1 :] if token in self.entity_by_mention
        ][:2]
        mentions = self._previous_mentions[: -MAX_PRECEDING_CANDIDATES - 1 : -1] + following_mentions
        utterance, pronoun_in_quote = self._find_utterance(pronoun), bool(self._quotations.find_at(pronoun.start))
        for rank, mention in enumerate(mentions):
            entity = self.entity_by_mention[mention]
            # A third-person pronoun or a name inside a quotation does not refer to its speaker.
            if utterance and entity is self.entity_by_mention.get(utterance.speaker):
                continue
            if (
                pronoun in self._speaker_tokens
                and (other_utterance := self._find_utterance(mention))
                and other_utterance.speaker is pronoun
            ):
                continue
            in_quotes = (pronoun_in_quote, bool(self._quotations.find_at(mention.start)))
            features = extract_pair_features(
                pronoun, mention, entity, rank if mention.start < pronoun.start else 0, in_quotes
            )
            agreement = self._compute_agreement(entity, GENDER_BY_PRONOUN[pronoun.lower])
            yield Candidate(mention, entity, features, agreement)

    def _compute_agreement(self, entity: Entity, gender: str) -> float:
        if entity.stated_gender:
            return 0.1 if entity.is_nonbinary else 1.0 if entity.stated_gender[0] == gender else 0.0
        probability = min(max(entity.female_probability, MIN_NAME_PROBABILITY), 1 - MIN_NAME_PROBABILITY)
        odds = probability / (1 - probability) if gender == "female" else (1 - probability) / probability
        counts = self._pronoun_counts[entity]
        margin = 2 * counts[gender] - sum(counts.values())
        odds *= 150.0 ** max(min(margin, 2), -2)
        return odds / (1 + odds)

    def _find_utterance(self, token: Token) -> Utterance | None:
        index = bisect_right(self._direct_utterances, token.start, key=lambda utterance: utterance.start)
        utterance = self._direct_utterances[index - 1] if index else None
        return utterance if utterance and token.start < utterance.end else None

    def _resolve_singular_they(self, pronoun: Token) -> Entity | None:
        """Return a nonbinary person within two sentences of `pronoun`, unless a plural antecedent intervenes."""
        if (
            pronoun.get_word_at(1) == "/"
            or pronoun.get_word_at(-1) == "/"
            or "pronouns" in map(pronoun.get_word_at, (1, 2, 3))
        ):
            return None
        for mention in reversed(self._previous_mentions[-MAX_PRECEDING_CANDIDATES:]):
            entity = self.entity_by_mention[mention]
            if pronoun.sentence.index - mention.sentence.index > 2:
                break
            if entity.is_nonbinary:
                utterance = self._find_utterance(pronoun)
                is_speaker = utterance is not None and self.entity_by_mention.get(utterance.speaker) is entity
                sentences = self._sentences[mention.sentence.index : pronoun.sentence.index + 1]
                tokens = (token for sentence in sentences for token in sentence.tokens)
                intervening = (token for token in tokens if mention.start < token.start < pronoun.start)
                is_coordinated = mention.relation == "conj" or any(
                    other.is_name for other in mention.get_dependents("conj")
                )
                return None if is_speaker or is_coordinated or any(map(_is_plural_antecedent, intervening)) else entity
        return None


def _is_generic_pronoun(pronoun: Token) -> bool:
    """Match "his or her", "he/she" and "he-said, she-said"."""
    gender = GENDER_BY_PRONOUN[pronoun.lower]
    is_paired = any(
        pronoun.get_word_at(offset) in ("or", "/")
        and GENDER_BY_PRONOUN.get(pronoun.get_word_at(2 * offset), gender) != gender
        for offset in (-1, 1)
    )
    # "Her Majesty's Treasury" is an institution.
    if (pronoun.get_word_at(1), pronoun.get_word_at(2)) == ("majesty", "'s") and (noun := pronoun.get_neighbor(3)):
        return noun.text[0].isupper()
    return is_paired or (pronoun.get_word_at(1), pronoun.get_word_at(2)) == ("-", "said")


def _is_plural_antecedent(token: Token) -> bool:
    denotes_people = is_plural_person_noun(token.lower)
    return token.tag in ("NNS", "NNPS") and (
        token.relation in SUBJECT_RELATIONS or (denotes_people and token.relation == "dobj")
    )
