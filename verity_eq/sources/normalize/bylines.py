"""Splitting a byline into person names. Agencies, desks, job titles and user names are not authors."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

MAX_BYLINE_CHARACTERS = 1000

_MAX_NAME_WORDS = 5
_MAX_OPENING_LINES, _MAX_OPENING_CHARACTERS = 4, 2000
# A word that ends a name: "Ann Lee Political Editor".
_ROLE_WORDS = frozenset(
    "reporter reporters correspondent correspondents editor editors writer writers columnist contributor contributors "
    "contributing producer analyst commentator critic director photographer presenter journalist freelance intern "
    "staff senior chief deputy associate assistant executive managing special political guest spokesman spokeswoman "
    "spokesperson biographer founder ceo manager editor-at-large editor-in-chief co-founder expert blogger owner "
    "councilman councilwoman author authors advisor adviser developer reviewer consultant "
    "specialist coordinator".split()
)
_BEAT_WORDS = frozenset("royal home foreign defence legal court food music film arts property social transport".split())
# Words that no person's name contains.
_ORGANISATION_WORDS = frozenset(
    "the news newsroom newsdesk desk team bureau agency agencies wire wires newswire newswires media editorial board "
    "service services network online digital magazine journal gazette tribune chronicle telegraph observer times daily "
    "weekly monthly today radio television broadcasting associated reuters bloomberg afp ap upi ians pti aap dpa "
    "xinhua agence france-presse cnn bbc npr nbc cbs abc msnbc cnbc itv espn pbs inc ltd llc plc corp corporation "
    "company group institute university college school council committee association foundation society department "
    "ministry office center centre program programme project unit admin administrator webmaster moderator user "
    "anonymous unknown unnamed sponsored advertiser advertorial partner partners promotion content communications "
    "release releases blog blogs podcast website web business politics sports sport opinion analysis technology tech "
    "science health finance entertainment lifestyle culture travel features feature investigations international "
    "national global world local regional government official officials editorials reviews review report reports "
    "reporting stories story article articles video videos photo photos images pictures graphics comments comment "
    "share follow subscribe email twitter facebook instagram linkedin profile posts minutes updated "
    "published posted contact about our your this not name byline none test newsletter studio studios "
    "publishing publications productions research solutions conservancy democrats republicans hotels dispatches "
    "spectator enquirer inquirer examiner courier bulletin insider editorship showbiz crime education environment "
    "illustration illustrations photograph photographs photography voter voters delegate state independent "
    "weekdays economics affairs consumer mailonline monday tuesday wednesday thursday saturday".split()
)
# Words of organisations and places that are also names. With one of them, the first word must be a known first name.
_AMBIGUOUS_WORDS = frozenset(
    "post press mail sun star herald mirror standard express guardian globe record echo sentinel dispatch fox sky "
    "watch check matters files power house street st wall new los las san santa north south east west united hong "
    "cape tel buenos palm lakes springs city county valley bay coast island harbour harbor life live money home "
    "real free first best top big good smart war public city central american british america africa europe asia "
    "washington london york read more leader argus falls in or between".split()
)
_FUNCTION_WORDS = frozenset("on about against after at for of to".split())
_PARTICLES = frozenset(
    "al el bin bint ibn ben da das de del della den der di do dos du la le op ten ter van von y zu af".split()
)
_HONORIFIC = re.compile(
    r"(?:(?:dr|mr|mrs|ms|mx|miss|prof|professor|sir|dame|rev|fr|rabbi|sen|senator|rep|gov|gen|lt|col|capt|cllr|"
    r"president|mayor|judge(?= \S+ \S))\.? )+",
    re.IGNORECASE,
)
_GENERATION_SUFFIX = re.compile(r",? (Jr\.?|Sr\.?|II|III|IV)(?!\w)", re.IGNORECASE)
_DEGREE = re.compile(r",? (?:Ph\.? ?D|M\.?D|MP|MSP|MEP|[OMC]BE|[KQ]C|RN|RDN?|MPH|MBA|CF[AP]|CPA|Esq)\.?(?=$|[,;|])")
_OTHER_CREDIT = re.compile(
    r"\b(?:photo\w*|pictures?|images?|videos?|graphics?|illustrat\w+|edit(?:ed|ing)|reviewed|(?:fact.)?checked|"
    r"translat\w+|produced|sponsored|presented|design(?:ed)?|art(?:work)?)(?: by\b|:)[^,;|\n]*",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"^\W*(?:(?:by|from|por|par|analysis|opinion|story|words|text|written|posted|published|authors?|byline|exclusive|"
    r"interview|review|commentary|reporting|reported|additional|compiled|submitted)\b[\s:]*)+|^.*?\bby\b[\s:]*",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|\S*@\S+|\S+\.(?:com|org|net|co\.uk)\b\S*")
_DATE = re.compile(
    r"\b(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? )\d.*|\b\d.*|\b(?:last )?updated\b.*",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[,;|/\\•·\n()\[\]<>&+:]|\s[-–—]+\s|[–—]|\b(?:and|And|AND|with|With|WITH)\b")
_AFFILIATION = re.compile(r" (?:for|in|at|of|on|from|via|to|is|reports|writes)\b(?![-'’]).*", re.IGNORECASE)
_NICKNAME = re.compile(r" [\"“]\w+[\"”](?= )")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:[-'’.]{1,2}[^\W\d_]+)*[.'’]?")
_INVERTED_NAME = re.compile(r"([^\s,]+), ([^\s,]+)((?: [A-Z]\.?)*)")


def parse_authors(bylines: Iterable[str], site_names: Iterable[str] = ()) -> tuple[str, ...]:
    """Return the distinct person names in `bylines`, in order. `site_names` are the publisher's names or domains."""
    site_keys = {_compute_key(part) for name in site_names for part in (name, *name.split("."))}
    names: dict[str, str] = {}
    for byline in bylines:
        for name in _split_byline(byline[:MAX_BYLINE_CHARACTERS]):
            key = _compute_key(name)
            if key not in site_keys or _is_first_name(name.split()[0]):  # A personal site has its author's name.
                names.setdefault(key, name)
    return tuple(names.values())


def find_byline(paragraphs: Iterable[str]) -> str | None:
    """Return the first of `paragraphs` that is a line such as "By Ann Lee, Political Editor"."""
    for paragraph in paragraphs:
        line = paragraph.strip().partition("\n")[0]
        match = re.match(r"(?:(?:Written|Words|Story|Posted) )?(?:By|BY|by):? (.{3,150})$", line)
        if not match or not (authors := parse_authors([line])):
            continue
        # "By New Year, the council had agreed." is a sentence.
        words = match[1].rstrip(".").split()
        ends_in_prose = words[-1].islower() and words[-1] not in _ROLE_WORDS | _ORGANISATION_WORDS
        is_sentence = line.endswith(".") and (ends_in_prose or sum(map(str.islower, words)) > 2)
        if not is_sentence and _compute_key(_HONORIFIC.sub("", match[1])).startswith(_compute_key(authors[0])):
            return line
    return None


def find_opening_byline(text: str) -> str | None:
    return find_byline(
        [line for line in text[:_MAX_OPENING_CHARACTERS].splitlines() if line.strip()][:_MAX_OPENING_LINES]
    )


@lru_cache(maxsize=4096)
def _split_byline(byline: str) -> tuple[str, ...]:
    text = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFC", byline)).strip()
    text = _OTHER_CREDIT.sub(",", _ADDRESS.sub(",", _NICKNAME.sub("", text)))
    text = _GENERATION_SUFFIX.sub(r" \1", _DEGREE.sub("", text))
    parts = (part for group in text.split(";") for part in _SEPARATOR.split(_reorder_inverted_name(group.strip())))
    return tuple(filter(None, map(_parse_name, parts)))


def _reorder_inverted_name(text: str) -> str:
    """Return "Ann B. Lee" for "Lee, Ann B."."""
    match = _INVERTED_NAME.fullmatch(text)
    if match and (match[2].endswith(".") or _is_first_name(match[2])):
        return f"{match[2]}{match[3]} {match[1]}"
    return text


def _parse_name(part: str) -> str | None:
    part = _LABEL.sub("", part.strip()).strip(" \"'“”‘*_-")
    if honorific := _HONORIFIC.match(part):
        part = part[honorific.end() :]
    words = _remove_job_title(_AFFILIATION.sub("", _DATE.sub("", part)).split())
    if not 2 <= len(words) <= _MAX_NAME_WORDS or not all(map(_NAME_WORD.fullmatch, words)):
        return None
    keys = [word.lower().rstrip(".") for word in words]
    if not _ORGANISATION_WORDS.isdisjoint(keys):
        return None
    if keys[0] in _FUNCTION_WORDS and len(words) > 2 and _is_first_name(words[1]):  # "On Ann Lee" is a subject.
        return None
    name = " ".join(words)
    if (name.islower() or not _AMBIGUOUS_WORDS.isdisjoint(keys)) and not _is_first_name(words[0]):
        return None
    if name.islower() or name.isupper():
        name = re.sub(r"\bMc[a-z]", lambda prefix: f"Mc{prefix[0][2].upper()}", name.title())
        name = re.sub(r" I(?:i|ii|v)$", lambda numeral: numeral[0].upper(), name)
    elif any(word.islower() and word not in _PARTICLES for word in words) or words[-1].islower():
        return None
    return name if len(keys[-1]) <= 2 else name.rstrip(".")


def _remove_job_title(words: list[str]) -> list[str]:
    """Return the name in "Ann Lee BBC Health Editor" or "Staff Writer Ann Lee"."""
    indexes = list(_iter_title_indexes(words))
    if not indexes:
        return words
    if indexes[0] >= 2:
        # An unlisted word may belong to the title, as in "Ann Lee Royal Editor", or the whole to an organisation.
        head = words[: indexes[0]]
        has_middle_name = (
            len(head) > 2 and head[-1].lower() not in _BEAT_WORDS and (len(head[1]) <= 3 or _is_first_name(head[1]))
        )
        head = head if has_middle_name else head[:2]
        is_name = _is_first_name(head[0]) and head[-1].lower() not in _AMBIGUOUS_WORDS
        return head if is_name else []
    tail = words[indexes[-1] + 1 :]
    return tail if words[indexes[-1]].lower() in _ROLE_WORDS and tail and _is_first_name(tail[0]) else []


def _iter_title_indexes(words: list[str]) -> Iterator[int]:
    for index, word in enumerate(words):
        if (key := word.lower().rstrip(".")) in _ROLE_WORDS or key in _ORGANISATION_WORDS:
            yield index


def _compute_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _is_first_name(word: str) -> bool:
    is_initials = re.fullmatch(r"(?:[A-Z]\.)+", word) is not None
    return is_initials or word.lower().partition("-")[0] in _load_first_names()


@cache
def _load_first_names() -> frozenset[str]:
    from gender_guesser.detector import Detector

    return frozenset(Detector(case_sensitive=False).names) - _AMBIGUOUS_WORDS
