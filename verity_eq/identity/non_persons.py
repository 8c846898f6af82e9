"""Finds names that the domain's pages use for a club, firm, place or work."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from verity_eq.identity.appearances import Appearance
from verity_eq.identity.gender import MAX_STRAY_WEIGHT

MIN_CUE_SHARE = 0.15  # Of a name's occurrences. Most occurrences of any name have a neutral context.
MAX_PERSON_PAGE_RATIO = 0.34  # Pages that show a person, per page with a cue.
MIN_ARTICLE_SHARE = 0.25
CONTEXT_CHARS = 48


def _join(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_KINDS = _join(
    "club team side band group firm company retailer bank maker giant brand chain label studio airline insurer "
    "manufacturer operator broadcaster charity agency website newspaper magazine city town village suburb county "
    "province island resort port film movie album sitcom"
)
_STAFF = _join(
    "striker midfielder defender goalkeeper keeper winger forward full-back fly-half scrum-half flanker prop hooker "
    "lock centre skipper captain manager boss coach chairman ceo executives? shareholders? investors analysts? "
    r"employees mayor councill?or residents police chief\sexecutive"
)
_ASSETS = _join("shares stock profits revenues? headquarters subsidiary stores customers squad stadium")
_CAPITALIZED_RUN = re.compile(r"[A-ZÀ-Þ][\w&-]*+(?:[ '’][A-ZÀ-Þ][\w&-]*+)*+")
_SENTENCE_OPENERS = frozenset("The A An In At But And For When If As On With After However Meanwhile While".split())
_LEGAL_FORM = re.compile(r" (?:A?FC|Inc|Ltd|Plc|PLC|Corp|LLC|GmbH|AG)$")
_CUE_BEFORE = re.compile(
    rf"\b(?:{_KINDS}|(?:shares|stake|based|born|lives?|lived|living|arrived|held|home|office) in"
    r"|(?:works?|worked|working|analysts?|economist|career|season|win|defeat|draw|game|match|home|away|\d-\d) at"
    r"|(?:plays?|played|playing|scored|signed) for|(?:moved?|trip|flew|travell?ed|transfer|loan) to"
    r"|(?:north|south|east|west|mayor|ceo|chairman|director|outskirts|streets) of|(?:game|match|tie|goal) against) $"
)
_CUE_AFTER = re.compile(
    rf" (?:{_STAFF}|{_ASSETS})\b|['’]s? (?:{_ASSETS}|ceo|chief executive)\b|-based\b| \d+-\d+ [A-Z]"
    r"|, which\b| (?:said|says|announced) (?:that )?its\b"
)
_DEFINITION = re.compile(
    rf"(?:,| is| was) (?:an?|the) (?:[\w-]+ ){{0,2}}{_KINDS}(?=[,.;]| (?:in|that|which|of|with|based|near|on)\b)"
)
_DEFINING_PHRASES = (" city of ", " town of ", " village of ", " shares in ", " firm ", " retailer ", " football club ")
# These count only where the name is a whole noun phrase: "in Devon," but not "in Clinton country".
_WEAK_CUE_BEFORE = re.compile(r"\b(?:[Tt]he|[Ii]n|at|near) $")
_PHRASE_END = re.compile(r"[,.;:)]| (?:is|was|has|had|said|will|on|in|at|and|to|for|last|this|with|who|\w+ed)\b|$")
_PLURAL_VERB = re.compile(r" (?:are|have|were)\b")
_CLAUSE_START = re.compile(r"(?:^|[.\n\"“] ?|\b(?:[Bb]ut|that|if|when|as) )$")


@dataclass(slots=True)
class Usage:
    occurrence_count: int = 0
    cue_count: int = 0
    cue_page_count: int = 0
    article_count: int = 0
    is_defined: bool = False  # As in "Ferguson, a small city".

    def list_values(self) -> tuple[int, int, int, int, bool]:
        return self.occurrence_count, self.cue_count, self.cue_page_count, self.article_count, self.is_defined

    def shows_non_person(self, person_page_count: int) -> bool:
        cue_share = self.cue_count / self.occurrence_count
        if self.cue_page_count > 2 and person_page_count <= MAX_PERSON_PAGE_RATIO * self.cue_page_count / 2:
            return cue_share >= MIN_CUE_SHARE / 3
        is_repeated = self.cue_page_count > 1 or self.cue_count > 2
        return (
            (is_repeated or self.is_defined)
            and cue_share >= MIN_CUE_SHARE
            and person_page_count <= MAX_PERSON_PAGE_RATIO * self.cue_page_count
        )

    @property
    def is_common_noun(self) -> bool:
        """As in "the Spaniard said", which refers to a person without naming them."""
        return self.article_count >= max(3, MIN_ARTICLE_SHARE * self.occurrence_count)


def list_candidate_names(appearances: Iterable[Appearance]) -> set[str]:
    """Return the names that may be no person's: single words, and those that most pages do not show as a person."""
    balances: dict[str, int] = defaultdict(int)
    for each in appearances:
        balances[each.name] += 1 if _shows_person(each) else -1
    return {name for name, balance in balances.items() if " " not in name or balance <= 0}


def find_non_persons(appearances: Sequence[Appearance], usages: Mapping[str, Usage]) -> set[Appearance]:
    """Return the appearances to remove. `usages` are those of the candidate names, over every page of the domain.

    An appearance stays if an override names it, or if its own page firmly shows a person.
    """
    groups: dict[str, list[Appearance]] = defaultdict(list)
    person_pages: dict[str, int] = defaultdict(int)
    for each in appearances:
        if each.name in usages:
            groups[each.name].append(each)
        if each.gender_weight:
            person_pages[each.name] += 1
            for word in each.short_names if len(each.parsed_name.words) > 1 else ():
                person_pages[word.title()] += 1
    non_persons: set[Appearance] = set()
    for name, usage in usages.items():
        if usage.is_common_noun and " " not in name and not any(each.titles for each in groups[name]):
            non_persons.update(groups[name])
        elif usage.shows_non_person(person_pages[name]):
            non_persons.update(each for each in groups[name] if not _shows_person(each))
    return {each for each in non_persons if not any(each.correction)}


def _shows_person(appearance: Appearance) -> bool:
    return appearance.gender_weight > MAX_STRAY_WEIGHT or bool(appearance.titles and appearance.gender_weight)


def measure_usage(names: Collection[str], texts: Iterable[str]) -> dict[str, Usage]:
    usages: dict[str, Usage] = defaultdict(Usage)
    for text in texts if names else ():
        cued_names = set()
        for match in _CAPITALIZED_RUN.finditer(text):
            name, has_legal_form = match[0], False
            if name not in names:
                first_word, _, rest = name.partition(" ")
                if not rest:
                    continue
                name, has_legal_form = _strip_legal_form(rest if first_word in _SENTENCE_OPENERS else name)
                if name not in names:
                    continue
            start = match.start() + match[0].rindex(name)
            before, after = text[max(start - CONTEXT_CHARS, 0) : start], text[match.end() : match.end() + CONTEXT_CHARS]
            lower_before = f" {before[-24:].lower()}"
            usage = usages[name]
            usage.occurrence_count += 1
            usage.article_count += before.endswith(" the ") and bool(_PHRASE_END.match(after))
            is_defined = has_legal_form or bool(_DEFINITION.match(after)) or lower_before.endswith(_DEFINING_PHRASES)
            if is_defined or _has_explicit_cue(lower_before, after) or _has_weak_cue(before, after):
                usage.cue_count += 1
                usage.is_defined |= is_defined
                cued_names.add(name)
        for name in cued_names:
            usages[name].cue_page_count += 1
    return usages


def _strip_legal_form(name: str) -> tuple[str, bool]:
    stripped, count = _LEGAL_FORM.subn("", name)
    return stripped, bool(count)


def _has_explicit_cue(before: str, after: str) -> bool:
    return bool(_CUE_AFTER.match(after) or (not after.startswith(("'", "’")) and _CUE_BEFORE.search(before)))


def _has_weak_cue(before: str, after: str) -> bool:
    return bool(
        (_PHRASE_END.match(after) and _WEAK_CUE_BEFORE.search(before[-6:]))
        or (_PLURAL_VERB.match(after) and _CLAUSE_START.search(before))
    )
