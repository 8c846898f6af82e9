"""Pronoun and nominal resolution on hand-built parses. The stub ranker prefers the nearest candidate."""

import pytest

from tests.reading.parses import build_document, format_clause

pytestmark = pytest.mark.usefixtures("stub_models")

ANN, TOM, HELEN = map(format_clause, ("Ann Vance", "Tom Reed", "Helen Cole"))
SHE, HE, THEY = (format_clause(pronoun, "won") for pronoun in ("She", "He", "They"))
SENATOR_ANN = format_clause("Ann Vance", title="Sen.")
NONBINARY_ROBIN = "Robin_Pike/NAME/nsubj/is is/VBZ/ROOT/is nonbinary/JJ/acomp/is ././punct/is"
ROBIN_MET_VOTERS = "Pike/NAME/nsubj/met met/VBD/ROOT/met voters/NNS/dobj/met ././punct/met"
VOTERS_LEFT = "Voters/NNS/nsubj/left left/VBD/ROOT/left ././punct/left"
TOM_AND_WIFE = (
    "Tom_Reed/NAME/nsubj/met met/VBD/ROOT/met his/PRP$/poss/wife wife/NN/dobj/met "
    ",/,/punct/wife Ann_Vance/NAME/appos/wife ././punct/met"
)


def format_nominal(noun: str, determiner: str = "The", modifier: str = "") -> str:
    modifier_token = f"{modifier}/JJ/amod/{noun} " if modifier else ""
    return f"{determiner}/DT/det/{noun} {modifier_token}{noun}/NN/nsubj/won won/VBD/ROOT/won ././punct/won"


def get_links(*notations: str) -> dict[str | None, list[str]]:
    """Return `{name: pronouns and nominals}` for the people who have any."""
    people = build_document(*notations).resolve_people()
    links = {person.name: [mention.text for mention in person.mentions if not mention.is_name] for person in people}
    return {name: mentions for name, mentions in links.items() if mentions}


def test_pronouns_agree_in_gender_regardless_of_recency() -> None:
    assert get_links(ANN, TOM, SHE, HE) == {"Ann Vance": ["She"], "Tom Reed": ["He"]}


def test_the_ranker_decides_between_agreeing_candidates() -> None:
    assert get_links(ANN, HELEN, SHE) == {"Helen Cole": ["She"]}


def test_a_pronoun_never_contradicts_an_honorific() -> None:
    assert get_links(format_clause("Robin Pike", title="Mr"), SHE) == {}


def test_earlier_pronouns_constrain_later_ones() -> None:
    assert get_links(format_clause("Robin Pike"), SHE, HE) == {"Robin Pike": ["She"]}


def test_a_pronoun_may_precede_its_antecedent_in_one_sentence() -> None:
    notation = "In/IN/prep/won her/PRP$/poss/debut debut/NN/pobj/In Ann_Vance/NAME/nsubj/won won/VBD/ROOT/won"
    assert get_links(notation) == {"Ann Vance": ["her"]}
    assert get_links(SHE, ANN) == {}


def test_an_unnamed_antecedent_takes_the_pronoun() -> None:
    assert get_links(ANN, format_nominal("woman", "A"), SHE) == {}


def test_a_pronoun_in_a_quotation_is_not_its_speaker() -> None:
    quote = (
        "Helen_Cole/NAME/nsubj/said said/VBD/ROOT/said ,/,/punct/said “/``/punct/said "
        "she/PRP/nsubj/won won/VBD/ccomp/said twice/RB/advmod/won ././punct/said ”/''/punct/said"
    )
    assert get_links(ANN, quote) == {"Ann Vance": ["she"]}


def test_a_generic_pronoun_pair_is_not_linked() -> None:
    notation = "Do/VB/ROOT/Do his/PRP$/poss/duty or/CC/cc/his her/PRP$/conj/his duty/NN/dobj/Do"
    assert get_links(ANN, TOM, notation) == {}


def test_singular_they_links_to_a_nonbinary_person() -> None:
    assert get_links(NONBINARY_ROBIN, THEY) == {"Robin Pike": ["They"]}


@pytest.mark.parametrize(
    "context",
    [[ANN], [NONBINARY_ROBIN, ROBIN_MET_VOTERS], [NONBINARY_ROBIN, VOTERS_LEFT], [NONBINARY_ROBIN, ANN, TOM]],
    ids=["no nonbinary person", "intervening plural", "plural in a sentence between", "too distant"],
)
def test_other_uses_of_they_are_not_linked(context: list[str]) -> None:
    assert get_links(*context, THEY) == {}


def test_a_definite_nominal_links_to_the_role_that_a_title_implies() -> None:
    assert get_links(SENATOR_ANN, TOM, format_nominal("senator")) == {"Ann Vance": ["senator"]}


@pytest.mark.parametrize(
    "notation",
    [format_nominal("senator", "A"), format_nominal("senator", modifier="other"), format_nominal("judge")],
    ids=["indefinite", "restrictive modifier", "different role"],
)
def test_other_nominals_are_not_linked(notation: str) -> None:
    assert get_links(SENATOR_ANN, notation) == {}


def test_arguments_of_one_verb_do_not_corefer() -> None:
    notation = "Vance/NAME/nsubj/met met/VBD/ROOT/met the/DT/det/senator senator/NN/dobj/met"
    assert get_links(SENATOR_ANN, notation) == {}


def test_an_epithet_links_to_the_previous_subject_only_if_gender_agrees() -> None:
    assert get_links(ANN, format_nominal("actress")) == {"Ann Vance": ["actress"]}
    assert get_links(TOM, format_nominal("actress")) == {}


def test_a_kinship_noun_links_to_the_named_relative_unless_it_is_former() -> None:
    template = "His/PRP$/poss/wife {} wife/NN/nsubj/won won/VBD/ROOT/won"
    assert get_links(TOM_AND_WIFE, template.format("")) == {"Tom Reed": ["his", "His"], "Ann Vance": ["wife"]}
    assert get_links(TOM_AND_WIFE, template.format("former/JJ/amod/wife")) == {"Tom Reed": ["his", "His"]}
