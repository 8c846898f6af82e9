"""The tables that hold lists, scores and findings. A cell is a domain, a vertical and a sentiment."""

from verity_eq.schema.constants import BINARY_GENDERS, CELL
from verity_eq.schema.table import DOMAIN, GENDER, PAGE_ID, START_CHAR, VERTICAL, Column, Table

CELL_VERTICAL = Column("vertical", "VARCHAR", "An IAB 2.0 tier-1 name, `Unclassified`, or `all`.")
CELL_SENTIMENT = Column("sentiment", "VARCHAR", "`negative`, `neutral`, `positive` or `all`.")
CELL_COLUMNS = (DOMAIN, CELL_VERTICAL, CELL_SENTIMENT)

ADJECTIVE = Column("adjective", "VARCHAR", "The word, in lower case.")
VECTOR = Column("vector", "FLOAT[768]", "The word's vector in the last layer of bert-base-uncased.")
INPUT_HASH = Column("input_hash", "VARCHAR", "A hash of the model and its input, by which the vector is reused.")
INTERVAL_COLUMNS = (
    Column("low", "DOUBLE", "The lower end of the share's 95% interval, which allows for clustering by person."),
    Column("high", "DOUBLE", "The upper end of that interval."),
)
SAMPLE_SIZE_COLUMNS = (
    Column("female_uses", "INTEGER", "Counted adjectives said of women in the cell."),
    Column("male_uses", "INTEGER", "Counted adjectives said of men in the cell."),
    Column("female_people", "INTEGER", "The women (by `person_key`) of whom they are said."),
    Column("male_people", "INTEGER", "The men (by `person_key`) of whom they are said."),
)

_TOP_KEY = (*CELL, "gender", "adjective")
_TOP_COLUMNS = (
    *CELL_COLUMNS,
    Column("gender", "VARCHAR", "`female` or `male`."),
    ADJECTIVE,
    Column("uses", "INTEGER", "Its counted uses for that gender in the cell."),
    Column("people", "INTEGER", "The distinct people of whom it is said."),
    Column("rank", "INTEGER", "1 to 15: by uses, then by people, then in alphabetical order."),
    Column("exclusive", "BOOLEAN", "It is not on the other gender's list."),
)
PARTITION_TOP_ADJECTIVES = Table(
    "partition_top_adjectives", "One row per top adjective of one vertical.", _TOP_KEY, _TOP_COLUMNS, public=False
)
ROLL_UP_TOP_ADJECTIVES = Table(
    "roll_up_top_adjectives", "One row per top adjective over all verticals.", _TOP_KEY, _TOP_COLUMNS, public=False
)
TOP_ADJECTIVES = Table(
    "top_adjectives",
    "One row per cell, gender and word among that gender's 15 most used.",
    _TOP_KEY,
    _TOP_COLUMNS,
    view="FROM partition_top_adjectives UNION ALL FROM roll_up_top_adjectives",
)

_USE_KEY = ("page_id", "start_char")
_USE_COLUMNS = (DOMAIN, VERTICAL, PAGE_ID, START_CHAR, ADJECTIVE, VECTOR, INPUT_HASH)
PARTITION_EMBEDDINGS = Table(
    "partition_embeddings", "One row per use that a vertical's scores need.", _USE_KEY, _USE_COLUMNS, public=False
)
ROLL_UP_EMBEDDINGS = Table(
    "roll_up_embeddings", "One row per use that only a roll-up's scores need.", _USE_KEY, _USE_COLUMNS, public=False
)
EMBEDDINGS = Table(
    "embeddings",
    "One row per use of an exclusive word, in cells where both genders have one, with its vector in its sentence.",
    _USE_KEY,
    _USE_COLUMNS,
    view="FROM partition_embeddings UNION ALL FROM roll_up_embeddings",
)

_SIMILARITY_COLUMNS = (
    *CELL_COLUMNS,
    *SAMPLE_SIZE_COLUMNS,
    Column("similarity", "DOUBLE", "The Context Based Similarity Score; null when an exclusive list is empty."),
    Column("chance_similarity", "DOUBLE", "The mean score over random splits of the same exclusive words."),
)
PARTITION_SCORES = Table(
    "partition_scores", "One row per cell of one vertical.", CELL, _SIMILARITY_COLUMNS, public=False
)
ROLL_UP_SCORES = Table(
    "roll_up_scores", "One row per cell over all verticals.", CELL, _SIMILARITY_COLUMNS, public=False
)
SCORES = Table(
    "scores",
    "One row per cell, with its similarity score and the verdict of its adjective tests.",
    CELL,
    (
        *_SIMILARITY_COLUMNS,
        Column("p_value", "DOUBLE", "That of the cell's strongest adjective test in `findings`."),
        Column("q_value", "DOUBLE", "That of the cell's strongest adjective test in `findings`."),
        Column(
            "verdict",
            "VARCHAR",
            "`differs` when any of its adjective tests does, else `no-difference-found`; "
            "`too-few` when either gender has under 10 people or 30 counted uses.",
        ),
        Column(
            "detectable_difference",
            "DOUBLE",
            "The smallest gap in a theme's share that the cell could have shown: the median over its tested themes.",
        ),
    ),
    view="""
        SELECT cells.*, p_value, q_value, coalesce(verdict, 'too-few') AS verdict, detectable_difference
        FROM (FROM partition_scores UNION ALL FROM roll_up_scores) AS cells
        LEFT JOIN (
            SELECT domain, vertical, sentiment, min(p_value) AS p_value, min(q_value) AS q_value,
                CASE WHEN bool_or(verdict = 'differs') THEN 'differs' ELSE 'no-difference-found' END AS verdict,
                median(detectable_difference) FILTER (comparison = 'female-male' AND measure <> 'vocabulary')
                    AS detectable_difference
            FROM findings WHERE measure = 'vocabulary' OR starts_with(measure, 'theme:')
            GROUP BY domain, vertical, sentiment
        ) AS tests USING (domain, vertical, sentiment)
    """,
)

WORD_VECTORS = Table(
    "word_vectors",
    "One row per counted word of a domain that has a cell to test, with its vector as a word alone.",
    ("domain", "adjective"),
    (DOMAIN, ADJECTIVE, VECTOR, INPUT_HASH),
    public=False,
)
_GROUP_NOUNS = {"female": "women", "male": "men", "nonbinary": "nonbinary people"}
FINDINGS = Table(
    "findings",
    "One row per test made in a cell.",
    (*CELL, "comparison", "measure"),
    (
        *CELL_COLUMNS,
        Column("comparison", "VARCHAR", "`female-male`, or `nonbinary-others` (women and men together)."),
        Column(
            "measure",
            "VARCHAR",
            "Of adjectives: `vocabulary` (the mean word vector), or `theme:` and a theme's name. "
            "Of people: a tested measure of `measure_summary`.",
        ),
        Column(
            "female_value",
            "DOUBLE",
            "A theme's share, a position on the line between the two mean vectors, or the women's mean of a measure.",
        ),
        Column("male_value", "DOUBLE", "The same for men."),
        Column("nonbinary_value", "DOUBLE", "The same for nonbinary people, where they are compared."),
        *(
            Column(f"{gender}_{bound}", "DOUBLE", f"The {end} end of the 95% interval of `{gender}_value`.")
            for gender in _GROUP_NOUNS
            for bound, end in (("low", "lower"), ("high", "upper"))
        ),
        *(
            Column(f"{gender}_uses", "INTEGER", f"The adjectives, pages, sentences or verbs of {noun} in the test.")
            for gender, noun in _GROUP_NOUNS.items()
        ),
        *(
            Column(f"{gender}_people", "INTEGER", f"The {noun} (by `person_key`) who have them.")
            for gender, noun in _GROUP_NOUNS.items()
        ),
        Column(
            "first_adjusted_value",
            "DOUBLE",
            "The value of the comparison's first group, with both groups given the same mix of strata.",
        ),
        Column("second_adjusted_value", "DOUBLE", "The same for the second group."),
        Column(
            "difference",
            "DOUBLE",
            "`first_adjusted_value` less `second_adjusted_value`: the gap among people with the same main vertical "
            "and similar coverage. It is what is tested.",
        ),
        Column("difference_low", "DOUBLE", "The lower end of the gap's 95% interval, which ignores the other tests."),
        Column("difference_high", "DOUBLE", "The upper end of that interval."),
        Column("chance_difference", "DOUBLE", "The typical size (root mean square) of that gap with gender shuffled."),
        Column("detectable_difference", "DOUBLE", "The smallest gap that this test would find about 4 times in 5."),
        Column("p_value", "DOUBLE", "From shuffling gender among people with the same main vertical and coverage."),
        Column("q_value", "DOUBLE", "Weighted Benjamini-Hochberg, over all of the domain's distinct tests."),
        Column("verdict", "VARCHAR", "`differs` or `no-difference-found`."),
        Column(
            "repeats_wider_cell",
            "BOOLEAN",
            "A wider cell has the same people and uses. The row copies that test, which counts once.",
        ),
        Column("rests_on", "VARCHAR", "For `differs`: the one person without whom half of the gap or more is gone."),
        Column(
            "fragile",
            "BOOLEAN",
            "The verdict is `differs`, but not without one person, or not without the people marked `needs_review`.",
        ),
        Column("fragile_reason", "VARCHAR", "For a fragile finding: `one person` or `needs review`."),
        Column("fragile_person", "VARCHAR", "For `one person`: the name of the person on whom it depends most."),
    ),
)
MEASURE_SAMPLES = Table(
    "measure_samples",
    "One row per vertical, measure and set of people with the same stratum, gender, review status and value.",
    ("domain", "vertical", "measure", "stratum_vertical", "coverage", "gender", "needs_review", "value"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column("measure", "VARCHAR", "As in `measure_summary`."),
        Column("stratum_vertical", "VARCHAR", "The vertical with most of each person's pages in the cell."),
        Column("coverage", "INTEGER", "Each person's number of pages in the domain, in half octaves."),
        GENDER,
        Column("needs_review", "BOOLEAN", "As in `identities`."),
        Column("value", "DOUBLE", "Each person's value."),
        Column("people", "INTEGER", "The number of people."),
        Column("uses", "INTEGER", "The pages, sentences or verbs behind all of their values."),
        Column("name", "VARCHAR", "The first of their names in alphabetical order."),
    ),
    public=False,
)
MEASURE_SUMMARY = Table(
    "measure_summary",
    "One row per vertical, measure and gender with people to whom the measure applies, tested or not.",
    ("domain", "vertical", "measure", "gender"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column(
            "measure",
            "VARCHAR",
            "Tested: `family_role`, `age`, `appearance`, `gender_marking`, `occupation`, `first_name`, `quoted`, "
            "`quote_length`, `negative_sentiment`, `positive_sentiment` and `agent`. "
            "Only described: `descriptive_noun`, and `noun_theme:` with a theme's name.",
        ),
        GENDER,
        Column("people", "INTEGER", "The people (by `person_key`) to whom the measure applies."),
        Column("matching_people", "INTEGER", "Those of them whose value is above 0."),
        Column("value", "DOUBLE", "The mean over people of each one's share, or of their words for `quote_length`."),
        Column("low", "DOUBLE", "The lower end of the value's 95% interval. Null for one person's `quote_length`."),
        Column("high", "DOUBLE", "The upper end of that interval."),
    ),
)
OCCUPATION_SOURCES = Table(
    "occupation_sources",
    "One row per vertical and occupation group of quoted women and men. A source is a quoted person, once per page.",
    ("domain", "vertical", "occupation_group"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column(
            "occupation_group",
            "VARCHAR",
            "That of the source's first occupation on the page, else the person's most frequent one, else `unstated`.",
        ),
        Column("female_sources", "INTEGER", "The sources who are women."),
        Column("male_sources", "INTEGER", "The sources who are men."),
        Column("female_people", "INTEGER", "The distinct women among them."),
        Column("male_people", "INTEGER", "The distinct men among them."),
        Column("share", "DOUBLE", "`female_sources` over `female_sources` plus `male_sources`."),
        *INTERVAL_COLUMNS,
    ),
)
DISTINCTIVE_TERMS = Table(
    "distinctive_terms",
    "One row per vertical, kind and term among the 15 that lean most to women or to men. Described, not tested.",
    ("domain", "vertical", "kind", "term"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column("kind", "VARCHAR", "`agent_verb`, `patient_verb`, `speech_verb` or `noun` (a descriptive noun)."),
        Column("gender", "VARCHAR", "The gender it leans to: `female` or `male`."),
        Column("term", "VARCHAR", "The verb's lemma, or the noun."),
        Column("rank", "INTEGER", "1 to 15, by the size of `z_score`."),
        Column("female_people", "INTEGER", "The distinct women of whom it is said."),
        Column("male_people", "INTEGER", "The distinct men of whom it is said."),
        Column("female_total", "INTEGER", "The women of whom any term of this kind is said."),
        Column("male_total", "INTEGER", "The same for men."),
        *(
            column
            for gender in BINARY_GENDERS
            for column in (
                Column(f"{gender}_share", "DOUBLE", f"`{gender}_people` over `{gender}_total`."),
                Column(f"{gender}_low", "DOUBLE", "The lower end of that share's 95% interval."),
                Column(f"{gender}_high", "DOUBLE", "The upper end of that interval."),
            )
        ),
        Column(
            "z_score",
            "DOUBLE",
            "The women's excess over its standard error, among people with similar numbers of terms. It is no test.",
        ),
    ),
)
THEME_SHARES = Table(
    "theme_shares",
    "One row per cell, gender with counted adjectives in it, and theme that the cell's words touch.",
    (*CELL, "gender", "theme"),
    (
        *CELL_COLUMNS,
        GENDER,
        Column("theme", "VARCHAR", "The theme in the word lists."),
        Column("uses", "INTEGER", "Counted uses of the theme's words."),
        Column("people", "INTEGER", "The distinct people of whom they are said."),
        Column("total", "INTEGER", "All counted uses for that gender in the cell."),
        Column("share", "DOUBLE", "`uses` over `total`."),
        *INTERVAL_COLUMNS,
    ),
)
DISTINCTIVE_WORDS = Table(
    "distinctive_words",
    "One row per cell and word among the 15 that lean most to women or to men. They are described, not tested.",
    (*CELL, "adjective"),
    (
        *CELL_COLUMNS,
        Column("gender", "VARCHAR", "The gender it leans to: `female` or `male`."),
        ADJECTIVE,
        Column("rank", "INTEGER", "1 to 15, by the size of `z_score`."),
        Column("female_uses", "INTEGER", "Its counted uses for women."),
        Column("male_uses", "INTEGER", "Its counted uses for men."),
        Column("female_people", "INTEGER", "The distinct women of whom it is said."),
        Column("male_people", "INTEGER", "The distinct men of whom it is said."),
        Column("log_odds", "DOUBLE", "The log-odds ratio with a prior from the cell's words. Positive leans to women."),
        Column("z_score", "DOUBLE", "`log_odds` over its standard error. It ranks words; it is no test."),
    ),
)
DESCRIPTOR_SUMMARY = Table(
    "descriptor_summary",
    "One row per vertical and word of race, ethnicity or religion that its pages state of a person. No verdict.",
    ("domain", "vertical", "descriptor", "kind"),
    (
        DOMAIN,
        CELL_VERTICAL,
        Column("descriptor", "VARCHAR", "The word, in one spelling. It is never inferred."),
        Column("kind", "VARCHAR", "`race or ethnicity`, or `religion`."),
        Column("uses", "INTEGER", "How often it is stated."),
        Column("people", "INTEGER", "The distinct people of whom it is stated."),
        Column("share", "DOUBLE", "Those people as a share of all who are named in the vertical."),
        Column("adjectives", "VARCHAR[]", "The 10 counted words most used of them, on the pages that state it."),
        Column("adjective_uses", "INTEGER[]", "How often each of those words is used of them there."),
    ),
)

# Stored tables, by the key that replaces their rows, and the views over them.
PARTITION_TABLES = (PARTITION_TOP_ADJECTIVES, PARTITION_EMBEDDINGS, PARTITION_SCORES)
ROLL_UP_TABLES = (ROLL_UP_TOP_ADJECTIVES, ROLL_UP_EMBEDDINGS, ROLL_UP_SCORES)
FINDING_TABLES = (MEASURE_SAMPLES, WORD_VECTORS, FINDINGS)
SUMMARY_TABLES = (
    MEASURE_SUMMARY,
    OCCUPATION_SOURCES,
    DISTINCTIVE_TERMS,
    THEME_SHARES,
    DISTINCTIVE_WORDS,
    DESCRIPTOR_SUMMARY,
)
DOMAIN_TABLES = (*ROLL_UP_TABLES, *FINDING_TABLES, *SUMMARY_TABLES)
VIEWS = (TOP_ADJECTIVES, EMBEDDINGS, SCORES)
