"""Detects negation and irrealis mood (questions, conditions, wishes) in a clause."""

from verity_eq.reading.parser import SUBJECT_RELATIONS, Token

NEGATION_WORDS = frozenset("not n't never no neither nor hardly scarcely barely".split())
NEGATING_IDIOMS = (("far", "from"), ("anything", "but"), ("less", "than"))
# Negating one of these verbs negates its complement clause: "I do not think he is honest."
NEGATION_RAISING_STEMS = (
    *("think", "thought", "believ", "seem", "appear", "consider", "find", "found"),
    *("going", "expect", "mean", "feel", "felt", "suppos", "say"),
)
WISH_VERBS = frozenset("wish wishes wished wishing hope hopes hoped hoping".split())


def is_adjective_negated(word: Token, in_negated_clause: bool) -> bool:
    """Match "never rude", "not very kind", "less kind" and "far from honest", but not "never less than kind"."""
    if word.get_word_at(-1) in ("less", "least") and word.get_word_at(-2) != "at":
        return word.get_word_at(-2) not in ("no", "any")
    while (
        (previous := word.get_neighbor(-1)) and previous.tag.startswith("RB") and previous.lower not in NEGATION_WORDS
    ):
        if previous.lower in ("only", "just"):
            return in_negated_clause
        word = previous
    if (word.get_word_at(-2), word.get_word_at(-1)) in NEGATING_IDIOMS:
        return not in_negated_clause
    return in_negated_clause or word.get_word_at(-1) in NEGATION_WORDS


def is_clause_negated(verb: Token) -> bool:
    if (
        any(_is_negative_subject(subject) for subject in verb.get_dependents(*SUBJECT_RELATIONS))
        or verb.get_word_at(-1) == "nor"
    ):
        return True
    if (verb.get_word_at(-2), verb.get_word_at(-1)) in (("rather", "than"), ("instead", "of"), ("far", "from")):
        return True
    if any(map(_is_negator, verb.children)):
        return not _is_emphatic_comparison(verb)
    # A "how" complement is not negated: "She cannot believe how happy she is".
    if verb.relation in ("ccomp", "xcomp") and not any(
        word.get_word_at(-1) == "how" for word in verb.get_dependents("acomp")
    ):
        matrix_verb = verb.head
        if matrix_verb.lower.startswith(("deny", "deni")):
            return True
        if verb.relation == "xcomp" and matrix_verb.lower.startswith(("stop", "ceas", "fail", "refus")):
            return not is_clause_negated(matrix_verb)
        return (
            matrix_verb.lower.startswith(NEGATION_RAISING_STEMS)
            and matrix_verb.index < verb.index
            and is_clause_negated(matrix_verb)
        )
    return False


def is_irrealis(verb: Token) -> bool:
    """Return whether `verb` heads a question, a condition, a wish or an obligation."""
    if any(word.lower in ("if", "whether", "unless") for word in verb.get_dependents("mark")):
        return True
    if verb.relation == "advcl" and any(
        w.lower in ("had", "were") and _starts_clause(w) for w in (verb, *verb.children)
    ):
        return True  # "Had she been rich".
    if verb.relation == "ROOT" and any(word.text == "?" for word in verb.children):
        return any(word.index > verb.index for word in verb.get_dependents(*SUBJECT_RELATIONS))
    is_desiderative = verb.relation == "xcomp" and verb.head.lower.startswith(
        ("want", "need", "try", "tri", "hop", "urg", "pretend")
    )
    is_obligation = verb.get_word_at(-1) == "to" and verb.get_word_at(-2) in ("have", "has", "ought")
    return (
        is_desiderative or is_obligation or any(word.lower in ("should", "must") for word in verb.get_dependents("aux"))
    )


def is_counterfactual(verb: Token) -> bool:
    """Match "would have been rich", and the complement of a wish or a hope: "she wishes she were taller"."""
    if {"would", "have"} <= {word.lower for word in verb.get_dependents("aux")}:
        return True
    return verb.relation == "ccomp" and verb.head.index < verb.index and verb.head.lower in WISH_VERBS


def _is_negator(word: Token) -> bool:
    if word.relation in ("neg", "advmod") and word.lower in NEGATION_WORDS:
        return word.get_word_at(1) not in ("only", "just")
    is_negating_phrase = (word.lower, word.get_word_at(1), word.get_word_at(2)) in (
        ("by", "no", "means"),
        ("in", "no", "way"),
    )
    return is_negating_phrase or (word.get_word_at(-1), word.lower) == ("no", "longer")


def _is_negative_subject(subject: Token) -> bool:
    """Match "nobody would call him humble" and "neither Lee nor Kim is humble"."""
    return subject.lower in ("nobody", "none") or subject.get_word_at(-1) in ("no", "neither")


def _is_emphatic_comparison(verb: Token) -> bool:
    """Match the affirmative idioms "has never been happier", "never been this happy" and "could not be more proud"."""
    child_words = {word.lower for word in verb.children}
    degrees = ("more", "so", "this") if "never" in child_words else ("more",)
    is_comparative = any(word.tag == "JJR" or word.get_word_at(-1) in degrees for word in verb.get_dependents("acomp"))
    return (
        is_comparative
        and verb.lower in ("be", "been", "looked", "felt")
        and bool(child_words & {"never", "could", "ca"})
    )


def _starts_clause(word: Token) -> bool:
    return word.get_word_at(-1) in ("", '"', ",", "and", "but")
