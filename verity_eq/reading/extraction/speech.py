"""The speech of a page's named people: one row per sentence of speech, and who says what of themselves."""

from bisect import bisect_right
from collections import defaultdict

from verity_eq.reading.entity import Entity
from verity_eq.reading.extraction.attribution import CUE_VERBS, Utterance
from verity_eq.reading.extraction.quotations import QuotationIndex
from verity_eq.reading.parser import Token

SELF_DESCRIPTION_VERBS = CUE_VERBS | {"considers", "considered"}
MAX_SELF_DESCRIPTION_TOKENS = 9  # From the verb to the adjective.


class SpeechIndex:
    def __init__(self, speakers: list[tuple[Utterance, Entity]], quotations: QuotationIndex) -> None:
        self._quotations = quotations
        self._utterances_by_speaker: dict[Entity, list[Utterance]] = defaultdict(list)
        for utterance, entity in speakers:
            self._add_utterance(self._utterances_by_speaker[entity], utterance)

    @staticmethod
    def _add_utterance(utterances: list[Utterance], utterance: Utterance) -> None:
        """Append `utterance`, or merge it with the previous one if they overlap or are parts of one sentence."""
        previous = utterances[-1] if utterances else None
        sentence = utterance.speaker.sentence
        if previous and (
            utterance.start < previous.end or sentence.start < previous.end <= utterance.start < sentence.end
        ):
            kind = previous.kind if previous.kind == "direct" else utterance.kind
            utterances[-1] = Utterance(previous.speaker, previous.start, max(previous.end, utterance.end), kind)
        else:
            utterances.append(utterance)

    def get_utterances(self, speaker: Entity) -> list[Utterance]:
        return self._utterances_by_speaker.get(speaker, [])

    def is_quoted(self, token: Token, entity: Entity) -> bool:
        """Return whether `token`, which describes `entity`, is in a quotation or in that person's reported speech."""
        if self._quotations.find_at(token.start):
            return True
        utterances = self.get_utterances(entity)
        index = bisect_right(utterances, token.start, key=lambda utterance: utterance.start)
        if index and token.start < utterances[index - 1].end:
            # The reporting clause may interrupt the speech: "The plan, the exhausted Lee said, will fail."
            speaker = utterances[index - 1].speaker
            return speaker not in token.iter_ancestors()
        previous_tokens = token.sentence.tokens[max(token.index - MAX_SELF_DESCRIPTION_TOKENS, 0) : token.index]
        return any(_is_self_description(verb, entity) for verb in previous_tokens)


def _is_self_description(verb: Token, entity: Entity) -> bool:
    """Match "described herself as" and "calls himself"."""
    reflexive = verb.get_neighbor(1)
    return (
        verb.lower in SELF_DESCRIPTION_VERBS
        and reflexive is not None
        and reflexive.lower.endswith("self")
        and reflexive in entity.mentions
    )
