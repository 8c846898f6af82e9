"""Finds speech that layout attributes instead of a verb: transcript turns and signed quotations."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from verity_eq.reading.extraction.quotations import Quotation, QuotationIndex, starts_line
from verity_eq.reading.lexicons.gendered_words import GENDER_BY_HONORIFIC
from verity_eq.reading.parser import Sentence, Token

# A label is capitalized words, then optionally a role after a comma and a note in brackets.
_LABEL_WORDS = r"(?:[^\W\da-z_][\w.'’-]*|van|von|de|der|den|la|al-\w+|bin|of|the)"
LABEL = re.compile(
    r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? )?"
    rf"(?P<speaker>{_LABEL_WORDS}(?:[ \xa0]{_LABEL_WORDS}){{0,6}})"
    rf"(?:, [^:\n.?!\"“]{{1,70}})?(?: ?[(\[][^()\n]{{1,60}}[)\]])?"
    r" ?:\s+"
)
# The style of parliamentary records: "Mr. REED. I object."
RECORD_LABEL = re.compile(
    r"(?P<speaker>(?:(?:Mr|Mrs|Ms|Dr)\.?|Miss|Senator|Chairman|Chairwoman|Secretary|The) (?:Ma?c)?[A-Z][A-Z'’ -]{2,30})"
    r"(?: of [A-Z]\w+(?: [A-Z]\w+)?)?(?: [(\[][^()\n]{1,60}[)\]])?\.\s+"
)
QUESTION_LABELS = frozenset(("q", "question", "interviewer", "reporter", "host", "moderator"))
BROADCAST_ROLE = re.compile(r"\b(?:host|presenter|anchor|moderator|interviewer|guest|correspondent)\b", re.IGNORECASE)
CONVERSATIONAL_PRONOUN = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|[Yy]ou|[Yy]our)\b")
FIRST_PERSON_PRONOUN = re.compile(r"\b(?:I|[Mm]y|me)\b")
SIGNATURE_DASHES = frozenset(("--", "-", "~"))
HANDLE = re.compile(r"[^()\n]{0,20}\(@\w+\)")
TURN_ENDINGS = (".", "?", "!", "…", "—", "-")
MAX_SIGNATURE_TOKENS = 22
MAX_TURN_PARAGRAPHS = 12


class Label(NamedTuple):
    key: str  # The lower-cased last word of the speaker, which is equal in "ANN REED:" and "REED:".
    speaker: Token | None
    sentence_index: int
    end: int
    is_formal: bool  # In upper case, or with an honorific.
    has_role: bool  # The speaker is introduced as a presenter or a guest.
    is_record: bool  # Matches `RECORD_LABEL`.


def find_turns(text: str, sentences: list[Sentence], quotations: QuotationIndex) -> dict[Quotation, Token | None]:
    """Return the speaker of each paragraph of such speech. The speaker is None if its label is no name, as in "Q:"."""
    return dict(_find_signed_quotations(text, sentences, quotations)) | dict(
        _find_transcript_turns(text, sentences, quotations)
    )


def _starts_paragraph(sentences: list[Sentence], index: int) -> bool:
    return index == 0 or sentences[index - 1].paragraph != sentences[index].paragraph


def _find_labels(text: str, sentences: list[Sentence]) -> Iterator[Label]:
    name_by_initials: dict[str, Token] = {}
    for index, sentence in enumerate(sentences):
        starts_paragraph = _starts_paragraph(sentences, index)
        if not (starts_paragraph or sentence.tokens[0].text.isupper()):
            continue
        match = LABEL.match(text, sentence.start) or RECORD_LABEL.match(text, sentence.start)
        if match is None or match.end() == len(text):
            continue
        label, (start, end) = match["speaker"], match.span("speaker")
        names = [token for token in sentence.tokens[:12] if token.is_name and start <= token.start < end]
        speaker = names[0] if len(names) == 1 and (names[0].end >= end - 1 or "," in names[0].text) else None
        if label.isupper() and len(label) in (2, 3) and label.isalpha():
            name_by_initials = name_by_initials or _index_names_by_initials(sentences)
            speaker = name_by_initials.get(label, speaker)
        words = label.lower().split()
        is_formal = label.split()[-1].isupper() or words[0].rstrip(".") in GENDER_BY_HONORIFIC
        has_role = bool(BROADCAST_ROLE.search(text, end, match.end()))
        yield Label(words[-1].rstrip("."), speaker, index, match.end(), is_formal, has_role, match.re is RECORD_LABEL)


def _index_names_by_initials(sentences: list[Sentence]) -> dict[str, Token]:
    names = [token for sentence in sentences for token in sentence.tokens if token.is_name and " " in token.text]
    return {"".join(word[0] for word in name.text.split()): name for name in reversed(names)}


def _find_transcript_turns(
    text: str, sentences: list[Sentence], quotations: QuotationIndex
) -> Iterator[tuple[Quotation, Token | None]]:
    labels = list(_find_labels(text, sentences))
    if not any(label.speaker for label in labels):
        return
    end_indexes = [label.sentence_index for label in labels[1:]] + [len(sentences)]
    turns = [
        (label, paragraphs)
        for label, end_index in zip(labels, end_indexes, strict=True)
        if (paragraphs := _split_paragraphs(label.end, sentences[label.sentence_index : end_index]))
    ]
    counts = Counter(label.key for label in labels)
    is_dialogue = _is_dialogue(text, turns, counts)
    conversational_labels = {
        label for label, paragraphs in turns if _is_conversational(text, paragraphs[0], quotations)
    }
    spoken_labels = conversational_labels.union(label for label in labels if label.has_role)
    is_transcript = is_dialogue or 2 * len(spoken_labels) >= len(labels) > 1
    for label, paragraphs in turns:
        is_repeated = counts[label.key] > 1
        if label.speaker is None and not (is_dialogue and (is_repeated or label.key in QUESTION_LABELS)):
            continue
        is_sentence = text[paragraphs[0].start : paragraphs[0].end].rstrip("\"”’')]").endswith(TURN_ENDINGS)
        if is_sentence and (is_transcript or label.is_record or label in conversational_labels):
            # Narration may follow the last turn, or a turn that is quoted in an article.
            is_bounded = label is not labels[-1] and len(labels) > 2 and len(paragraphs) <= MAX_TURN_PARAGRAPHS
            continues = is_dialogue and is_bounded and (label.is_formal or is_repeated)
            for paragraph in paragraphs if continues else paragraphs[:1]:
                if text[paragraph.start] not in "([" or text[paragraph.end - 1] not in ")]":  # "(APPLAUSE)".
                    yield paragraph, label.speaker


def _is_dialogue(text: str, turns: list[tuple[Label, list[Quotation]]], counts: Counter[str]) -> bool:
    """Distinguish a dialogue from a list of profiles: speakers recur, or one of them asks a question."""
    speakers_recur = counts.total() >= 1.5 * len(counts) > 1.5 and any(
        label.speaker and counts[label.key] > 1 for label, _ in turns
    )
    return speakers_recur or any(
        label.key in QUESTION_LABELS or (label.speaker and len(paragraphs) == 1 and text[paragraphs[0].end - 1] == "?")
        for label, paragraphs in turns[:-1]
    )


def _is_conversational(text: str, paragraph: Quotation, quotations: QuotationIndex) -> bool:
    pronouns = CONVERSATIONAL_PRONOUN.finditer(text, paragraph.start, paragraph.end)
    return any(not quotations.find_at(pronoun.start()) for pronoun in pronouns)


def _split_paragraphs(start: int, sentences: list[Sentence]) -> list[Quotation]:
    """Return one span per paragraph of `sentences`, from the offset `start`."""
    spans: list[Quotation] = []
    for sentence in sentences:
        if spans and spans[-1].paragraph == sentence.paragraph:
            spans[-1] = spans[-1]._replace(end=sentence.end)
        elif sentence.end > start:
            spans.append(Quotation(max(start, sentence.start), sentence.end, sentence.paragraph, False))
    return spans


def _find_signed_quotations(
    text: str, sentences: list[Sentence], quotations: QuotationIndex
) -> Iterator[tuple[Quotation, Token]]:
    """Match a quotation, a social media post or a letter that is followed by a dash and a name."""
    previous_signature_end = 0
    for sentence in sentences:
        dash, name = _find_signature(text, sentence) or (None, None)
        if dash is None or name is None or dash.index == sentence.index == 0:
            continue
        end = sentence.tokens[dash.index - 1].end if dash.index else sentences[sentence.index - 1].end
        quotation, is_post = quotations.find_at(end - 1), bool(HANDLE.match(text, name.end))
        if quotation and quotation.end == end and not is_post:
            if dash.index == 0 or text[end - 2] in ".!?…" or starts_line(text, quotation.start):
                yield quotation, name
        elif is_post or quotation is None:
            start = max(text.rfind("\n", 0, end) + 1, previous_signature_end)
            start = end - len(text[start:end].lstrip())
            is_letter = starts_line(text, dash.start) and FIRST_PERSON_PRONOUN.search(text, start, end)
            if start < end and (is_post or (is_letter and not quotations.find_overlapping(start, end))):
                yield Quotation(start, end, sentence.paragraph - (dash.index == 0), False), name
        previous_signature_end = sentence.end


def _find_signature(text: str, sentence: Sentence) -> tuple[Token, Token] | None:
    """Return the dash and the name of "— Ann Lee, head teacher" or "— Ann Lee (@annlee)"."""
    tokens = sentence.tokens
    if not tokens[0].tag:  # Not parsed, because it has no name.
        return None
    for dash in [token for token in tokens[:-1] if token.lower in SIGNATURE_DASHES]:
        name = next((token for token in tokens[dash.index + 1 : dash.index + 7] if token.is_name), None)
        is_hyphen = dash.text == "-" and dash.index > 0 and text[dash.start - 1].isalnum()
        if name and not is_hyphen and (HANDLE.match(text, name.end) or _is_signature(dash, name)):
            return dash, name
    return None


def _is_signature(dash: Token, name: Token) -> bool:
    """Reject a dash before a clause ("— Lee disagreed") or a credit ("— Reporting by Ann Lee")."""
    tokens = dash.sentence.tokens
    has_finite_verb = any(token.tag in ("VBD", "VBZ", "VBP", "MD") for token in tokens[name.index :])
    return (
        len(tokens) - dash.index <= MAX_SIGNATURE_TOKENS
        and not any(token.lower == "by" or token.tag[:2] in ("VB", "IN") for token in tokens[dash.index : name.index])
        and (not has_finite_verb or (name.get_word_at(1) == "," and name.relation != "nsubj"))
    )
