"""Quote attribution. Speakers are tokens; coreference resolves them afterwards and uses the attributions."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal, NamedTuple

from verity_eq.reading.extraction.quotations import Quotation, QuotationIndex, starts_line
from verity_eq.reading.lexicons.gendered_words import STYLES_OF_ADDRESS
from verity_eq.reading.lexicons.person_nouns import is_plural_person_noun
from verity_eq.reading.lexicons.word_lists import load_word_list
from verity_eq.reading.ner import is_headline
from verity_eq.reading.parser import SUBJECT_RELATIONS, Sentence, Token
from verity_eq.reading.syntax_patterns import BE_FORMS, find_subject, get_phrase_head, is_role_noun

IRREGULAR_SPEECH_VERBS = ("said", "told", "wrote", "written")
# These are cues only next to a quotation: 'she called it "a disgrace"'.
QUOTING_LEMMAS = frozenset(
    "call put go label brand dub accuse praise slam criticize criticise begin think believe worry fear hope doubt "
    "hypothesize dismiss disagree denounce condemn hail term characterize characterise sigh smile chuckle grin shrug "
    "sob grumble marvel thunder chime echo".split()
)
# These introduce the speaker of the quotation above them, in a list of quotes.
CAPTION_VERBS = frozenset("reacts responds describes explains comments reflects tells recalls laments defends".split())
FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b")
ADDRESSING_VERBS = frozenset("told tells asked called calls accused accuses praised urged urges".split())
OPINION_NOUNS = frozenset(
    "advice answer assessment conclusion concern explanation fear hope message point reaction reply response verdict "
    "view voice warning words worry".split()
)
MAX_TITLE_TOKENS = 12
MIN_QUOTE_WORDS = 3  # A shorter quotation is a title or a term, unless a speech verb introduces it.


def _inflect_verbs(verbs: frozenset[str]) -> frozenset[str]:
    """Return the regular inflections of `verbs`. Overgenerated forms are harmless, because they match no token."""
    stems = [stem for verb in verbs for stem in (verb, verb[:-1] + {"e": "", "y": "i"}.get(verb[-1], verb[-1] * 2))]
    return frozenset([*verbs, *(stem + ending for stem in stems for ending in ("s", "es", "ed", "ing"))])


SPEECH_VERBS = _inflect_verbs(load_word_list("speech_verbs")) | frozenset(IRREGULAR_SPEECH_VERBS)
QUOTING_VERBS = _inflect_verbs(QUOTING_LEMMAS) - {"go", "goes", "going"} | {"began"}
CUE_VERBS = SPEECH_VERBS | QUOTING_VERBS


class Utterance(NamedTuple):
    speaker: Token
    start: int
    end: int
    kind: Literal["direct", "reported"]


def attribute_quotes(
    text: str, sentences: list[Sentence], quotations: QuotationIndex, turns: Mapping[Quotation, Token | None]
) -> list[Utterance]:
    """`turns` holds the quotations that layout has already attributed."""
    speaker_by_quotation = dict(turns)
    cues_by_sentence: dict[Sentence, list[tuple[Token, Token]]] = {}
    utterances = []
    for sentence in sentences:
        sentence_quotations = quotations.find_overlapping(sentence.start, sentence.end)
        cues = cues_by_sentence[sentence] = [
            (cue, speaker)
            for cue, speaker in _find_cues(sentence, bool(sentence_quotations))
            if not quotations.find_at(cue.start)
        ]
        for quotation in sentence_quotations:
            if cues and quotation not in speaker_by_quotation and (speaker := _select_speaker(text, quotation, cues)):
                speaker_by_quotation[quotation] = speaker
        for cue, speaker in cues:
            if span := _find_reported_span(cue, speaker):
                utterances += [
                    Utterance(speaker, *part, "reported")
                    for part in _subtract_quotations(text, span, sentence_quotations)
                ]
    _propagate_speakers(text, cues_by_sentence, quotations, speaker_by_quotation)
    _attribute_to_next_speaker(text, sentences, quotations, speaker_by_quotation)
    utterances += [
        Utterance(speaker, quotation.start, quotation.end, "direct")
        for quotation, speaker in speaker_by_quotation.items()
        if speaker
    ]
    return sorted(utterances, key=lambda utterance: utterance.start)


def _find_cues(sentence: Sentence, has_quotation: bool) -> Iterator[tuple[Token, Token]]:
    """Yield `(cue, speaker)` for each speech verb or "according" in `sentence`."""
    verbs = CUE_VERBS if has_quotation else SPEECH_VERBS
    for token in sentence.tokens:
        if token.lower == "according":
            yield from (
                (token, source)
                for preposition in token.get_dependents("prep")
                for source in preposition.get_dependents("pobj")
            )
        elif (
            token.lower in verbs
            and token.tag.startswith("V")
            and _is_factual_cue(token)
            and (speaker := _find_speaker(token))
        ):
            yield token, speaker


def _is_factual_cue(verb: Token) -> bool:
    """Reject "did not say", "declined to say" and "will say"."""
    if verb.get_dependents("neg") or any(aux.tag == "MD" for aux in verb.get_dependents("aux")):
        return False
    return (
        verb.tag != "VB" or verb.head.lower in ("went", "goes", "continued", "took") or not verb.get_dependents("aux")
    )


def _find_speaker(verb: Token) -> Token | None:
    if verb.lower == "saying" and verb.head.lower == "as":  # "Lee was quoted as saying"
        matrix_verb = verb.head.head
        return next(iter(matrix_verb.get_dependents("dobj", "nsubjpass")), None)
    if verb.get_dependents("auxpass"):
        return next((source for agent in verb.get_dependents("agent") for source in agent.get_dependents("pobj")), None)
    if verb.relation == "pcomp":  # "Lee replied by saying"
        return find_subject(verb.head.head)
    speaker = find_subject(verb)
    if verb.get_word_at(-1) in ('"', ",", "'") and verb.tag != "VBG":
        if verb.lower not in ADDRESSING_VERBS and (name := _find_inverted_speaker(verb, speaker)):
            return name
        speaker = speaker or next(iter(verb.get_dependents("dobj")), None)  # '"No," said Lee', parsed as an object.
    return _resolve_style_of_address(speaker) if speaker else None


def _find_inverted_speaker(verb: Token, parsed_speaker: Token | None) -> Token | None:
    """Return the name in '"No," says study co-author and ecologist Lee', where the parser often picks a title."""
    follows_quotation = {verb.get_word_at(-1), verb.get_word_at(-2)} in ({",", '"'}, {",", "'"})
    if parsed_speaker and parsed_speaker.index < verb.index and not follows_quotation:
        return None
    for token in verb.sentence.tokens[verb.index + 1 : verb.index + MAX_TITLE_TOKENS]:
        if token.is_name and token.get_word_at(1) != "'s" and token.relation not in ("compound", "nmod", "poss"):
            return token
        if token.tag in ("IN", "TO", "PRP", "WP", "WDT", ",", ".", ":", "``") or token.tag in (
            "VBD",
            "VBZ",
            "VBP",
            "MD",
        ):
            break
    return None


def _resolve_style_of_address(speaker: Token) -> Token:
    """Return "Her" for "Her Majesty" or "Her Royal Highness", so that the speaker resolves as a pronoun."""
    if speaker.lower in STYLES_OF_ADDRESS and speaker.text[0].isupper():
        previous_tokens = speaker.sentence.tokens[max(speaker.index - 2, 0) : speaker.index]
        return next((token for token in previous_tokens if token.lower in ("his", "her")), speaker)
    return speaker


def _select_speaker(text: str, quotation: Quotation, cues: list[tuple[Token, Token]]) -> Token | None:
    words = text[quotation.start : quotation.end].split()
    cue, speaker = min(cues, key=lambda pair: _compute_cue_distance(pair[0], quotation))
    lower_case_words = [word for word in words if word.islower() and len(word) > 3]
    is_title = not lower_case_words and words[0].lstrip("\"“‘'`")[:1].isupper() and len(words) < 9 and "I" not in words
    if is_title and (
        _compute_cue_distance(cue, quotation) > 25
        or not set(words[-1]) & set(".,!?")
        or cue.get_word_at(1) in ("on", "in")
    ):
        return None
    return speaker if len(words) >= MIN_QUOTE_WORDS or cue.lower in SPEECH_VERBS or len(cues) == 1 else None


def _compute_cue_distance(cue: Token, quotation: Quotation) -> int:
    distance = max(cue.start - quotation.end, quotation.start - cue.end)
    return distance + 40 * (cue.lower not in SPEECH_VERBS)


def _find_reported_span(cue: Token, speaker: Token) -> tuple[int, int] | None:
    if cue.lower == "according":
        clause = set(cue.head.iter_subtree()) - set(cue.iter_subtree())
    elif cue.lower not in SPEECH_VERBS:
        return None
    elif clauses := cue.get_dependents("ccomp"):
        clause = {token for verb in clauses for token in verb.iter_subtree()}
    elif cue.relation == "parataxis":  # "The plan, she said, will fail."
        clause = set(cue.head.iter_subtree()) - set(cue.iter_subtree())
    else:
        return None
    words = [token for token in clause if token.relation != "punct" and token is not speaker]
    if len(words) < 2 or (cue.head.lower in BE_FORMS and cue.relation == "csubj"):
        return None
    return min(token.start for token in words), max(token.end for token in words)


def _subtract_quotations(text: str, span: tuple[int, int], quotations: list[Quotation]) -> Iterator[tuple[int, int]]:
    """Yield the parts of the reported clause `span` that lie outside `quotations`."""
    start, end = span
    for part_end, next_start in [
        *((q.start, q.end) for q in quotations if q.start < end and q.end > start),
        (end, end),
    ]:
        part = text[start:part_end]
        if len(part.split()) >= (MIN_QUOTE_WORDS if quotations else 2):
            yield start + len(part) - len(part.lstrip()), start + len(part.rstrip())
        start = next_start


def _propagate_speakers(
    text: str,
    cues_by_sentence: dict[Sentence, list[tuple[Token, Token]]],
    quotations: QuotationIndex,
    speaker_by_quotation: dict[Quotation, Token | None],
) -> None:
    """Attribute each quotation without a cue to the current speaker, updating `speaker_by_quotation` in place."""
    current_speaker: Token | None = None
    is_cued = False  # False if `current_speaker` is only the topic of the preceding narration.
    last_paragraph = 0
    for sentence, cues in cues_by_sentence.items():
        sentence_quotations = quotations.find_overlapping(sentence.start, sentence.end)
        unquoted_tokens = [
            token for token in sentence.tokens if token.text[0].isalpha() and not _is_quoted(token, sentence_quotations)
        ]
        if (
            sentence_quotations
            and not cues
            and _may_continue_speech(text, sentence, sentence_quotations[0], unquoted_tokens)
        ):
            for quotation in sentence_quotations:
                distance = sentence.paragraph - last_paragraph
                if quotation in speaker_by_quotation:
                    current_speaker, is_cued = speaker_by_quotation[quotation], True
                elif (
                    current_speaker
                    and distance <= 1
                    and (is_cued or _is_untagged_speech(text, quotation, current_speaker, distance))
                ):
                    speaker_by_quotation[quotation], is_cued = current_speaker, True
                else:
                    current_speaker = None
        elif cues:
            current_speaker, is_cued = _select_main_speaker(cues), True
        elif unquoted_tokens:
            root = next((token for token in unquoted_tokens if token.relation == "ROOT"), None)
            precedes_colon = bool(sentence_quotations) and text[
                sentence.start : sentence_quotations[-1].start
            ].rstrip().endswith(":")
            is_cued = root is not None and (
                precedes_colon or sentence.tokens[-1].text == ":" or root.lower in CUE_VERBS
            )
            topic = root and _find_topic(root, unquoted_tokens)
            # A fragment such as "As for the cost:" keeps the speaker.
            if topic or not precedes_colon or sentence.paragraph != last_paragraph or len(unquoted_tokens) > 5:
                current_speaker = topic
            if precedes_colon and current_speaker:
                speaker_by_quotation.setdefault(sentence_quotations[-1], current_speaker)
        last_paragraph = sentence.paragraph


def _may_continue_speech(text: str, sentence: Sentence, quotation: Quotation, unquoted_tokens: list[Token]) -> bool:
    """Match a sentence that is all quotation, apart from a conjunction before it or debris after its full stop."""
    if not unquoted_tokens:
        return True
    if quotation.start <= sentence.start:
        # A clause may follow: '"The results are clear", even if the sample is small.'
        return text[quotation.end - 2] == "." or (
            text[quotation.end - 1 : quotation.end + 1].strip('"”') == "," and quotation.end - quotation.start > 60
        )
    return len(unquoted_tokens) == 1 and unquoted_tokens[0].text in ("And", "But", "Yet", "Plus", "Still", "However")


def _select_main_speaker(cues: list[tuple[Token, Token]]) -> Token:
    """Return the speaker of the cue nearest the root, preferring people: 'The data indicate growth, says Lee.'"""
    return min(cues, key=lambda pair: (not _is_person(pair[1]), sum(1 for _ in pair[0].iter_ancestors())))[1]


def _is_person(token: Token) -> bool:
    return token.is_name or token.lower in ("he", "she") or is_role_noun(token)


def _find_topic(root: Token, tokens: list[Token]) -> Token | None:
    """Return the person whom a sentence is about: its subject, the subject's possessor or its only name."""
    subject = root if root.is_name else find_subject(root) or (tokens[0] if tokens[0].is_name else None)
    if subject is None or subject.get_dependents("conj"):
        return None
    names = [token for token in tokens if token.is_name]
    name_subjects = {head for name in names if (head := get_phrase_head(name)).relation in SUBJECT_RELATIONS}
    if len(name_subjects) > 1 and tokens[-1].get_word_at(1) != ":":  # Either person may be the speaker.
        return None
    is_proper_or_pronoun = subject.tag in ("NNP", "NNPS", "PRP") and subject.lower != "it"
    if is_proper_or_pronoun or _is_person(subject) or is_plural_person_noun(subject.lower):
        return subject
    possessors = [token for token in subject.get_dependents("poss") if token.is_name or token.lower in ("his", "her")]
    possessors = possessors if subject.lower in OPINION_NOUNS else []
    is_experiencer = len(names) == 1 and (names[0].relation == "dobj" or names[0].head.lower == "for")
    return possessors[0] if possessors else names[0] if is_experiencer else subject


def _is_untagged_speech(text: str, quotation: Quotation, topic: Token, paragraph_distance: int) -> bool:
    """Accept a full sentence that does not name `topic`. In a new paragraph, it also needs a first-person pronoun."""
    speech = text[quotation.start : quotation.end]
    return (
        len(speech.split()) >= MIN_QUOTE_WORDS
        and not speech.istitle()
        and (quotation.is_unclosed or not set(speech[-3:]).isdisjoint(".!?…"))
        and not is_headline([token.text for token in topic.sentence.tokens if not token.is_name])
        and not (topic.is_name and any(word in speech for word in topic.text.split() if len(word) > 2))
        and (paragraph_distance == 0 or bool(FIRST_PERSON.search(speech)))
    )


def _attribute_to_next_speaker(
    text: str,
    sentences: list[Sentence],
    quotations: QuotationIndex,
    speaker_by_quotation: dict[Quotation, Token | None],
) -> None:
    """Attribute a paragraph of quotation to the speaker that the next paragraph names."""
    for previous, sentence in pairwise(sentences):
        quotation = quotations.find_at(previous.end - 1) if sentence.paragraph != previous.paragraph else None
        if quotation and starts_line(text, quotation.start) and not quotations.find_at(sentence.start):
            current = speaker_by_quotation.get(quotation)
            is_settled = current and (current.is_name or current.tag == "PRP")
            if not is_settled and (speaker := _find_caption_speaker(sentence)):
                speaker_by_quotation[quotation] = speaker
    # '"First paragraph.\n\n"Second," she said.'
    for quotation, next_quotation in reversed(list(pairwise(quotations.spans))):
        if (
            quotation.is_unclosed
            and next_quotation in speaker_by_quotation
            and next_quotation.paragraph == quotation.paragraph + 1
        ):
            speaker_by_quotation.setdefault(quotation, speaker_by_quotation[next_quotation])


def _find_caption_speaker(sentence: Sentence) -> Token | None:
    """Match "Ann Lee, head teacher" and "Physiologist Ann Lee describes her study"."""
    root = next(token for token in sentence.tokens if token.relation == "ROOT")
    if root.is_name:
        return root if " " in root.text else None
    return find_subject(root) if root.tag == "VBZ" and root.lower in CAPTION_VERBS else None


def _is_quoted(token: Token, quotations: list[Quotation]) -> bool:
    return any(quotation.start <= token.start < quotation.end for quotation in quotations)
