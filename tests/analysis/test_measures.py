import random
from collections import defaultdict

import polars as pl
import pytest

from tests.analysis.synthetic import OPTIONS, HashEmbedder, create_warehouse
from verity_eq.analysis import builders
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.measures import EVIDENCE_SQL, MIN_SENTIMENT_CONFIDENCE, PAGE_VALUES_SQL, PERSON_VALUES_SQL
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema.catalog import TABLES
from verity_eq.warehouse.writing import insert_rows

ROW_DEFAULTS = {
    "person_attributes": {"counted": True},
    "person_verbs": {"counted": True, "speech": False, "role": "agent"},
    "person_mentions": {"kind": "name", "in_quote": False},
    "sentiments": {"confidence": 1.0},
    "quotes": {},
}
FULL_NAME, FIRST_NAME, SURNAME = ({"name_form": form} for form in ("full", "first_name", "surname"))
FAMILY_ROLE = {"kind": "family_role"}


class Publisher:
    """Builds one domain's page tables. Each annotation gets a span of its own, of four words."""

    def __init__(self):
        self.rows = defaultdict(list)

    def add(self, name, gender="female", *, page_id=None, vertical="Sports", identity=None, **annotations):
        index = len(self.rows["people"])
        person = {"domain": "d", "vertical": vertical, "page_id": page_id or f"p{index}", "person_id": index}
        person |= {"name": name, "gender": gender, "person_key": identity or name}
        person |= {flag: annotations.pop(flag, False) for flag in ("credit", "needs_review")}
        self.rows["people"].append(person)
        self.rows["identities"].append(person | {"name": person["person_key"]})
        self.rows["pages"].append(person | {"text": "“é, b\n\nc dd” " * 10})
        for table, items in ({"person_mentions": [FULL_NAME]} | annotations).items():
            for position, item in enumerate(items):
                span = {"sentence_id": position, "start_char": 13 * position, "end_char": 13 * position + 12}
                self.rows[table].append(person | span | ROW_DEFAULTS[table] | item)
                self.rows["gendered_sentences"].append(person | span)

    def add_group(self, gender, person_count, matching_count, *, page_count=1, **options):
        start = len(self.rows["people"])
        for index in range(person_count):
            for _ in range(page_count):
                attributes = [FAMILY_ROLE] * (index < matching_count)
                self.add(f"P {start + index:04}", gender, person_attributes=attributes, **options)

    def load(self):
        connection = create_warehouse([])
        for name, rows in self.rows.items():
            frame = pl.DataFrame(rows, infer_schema_length=None).unique(TABLES[name].key, keep="first")
            columns = [column for column in frame.columns if column in TABLES[name].column_names]
            insert_rows(connection, name, frame.select(columns).to_arrow())
        return AnalysisDataset(connection, ["d"])

    def get_values(self, measure):
        rows = self.load().run_query(PERSON_VALUES_SQL).filter(measure=measure, vertical="all")
        return dict(rows.select("person_key", pl.col("count") / pl.col("total")).rows())

    def run_tests(self):
        dataset = self.load()
        samples = builders.compute_measure_tables(dataset)[tables.MEASURE_SAMPLES]
        return builders.compute_finding_tables(dataset, samples, VectorCache(HashEmbedder()), OPTIONS)[tables.FINDINGS]

    def get_finding(self, measure="family_role"):
        return self.run_tests().row(
            by_predicate=(pl.col("vertical") == "all") & (pl.col("measure") == measure), named=True
        )


@pytest.fixture
def publisher():
    return Publisher()


def test_an_attribute_counts_once_per_page_and_each_person_counts_once(publisher):
    publisher.add("Ann Lee", person_attributes=[FAMILY_ROLE, FAMILY_ROLE])
    publisher.add("Ann Lee", person_attributes=[FAMILY_ROLE | {"counted": False}])
    publisher.add("Ann Lee", vertical="Movies")
    publisher.add("Ann Lee", credit=True)
    publisher.add("Eve Fox", person_attributes=[FAMILY_ROLE])
    publisher.add("Ida Roe", credit=True)
    summary = builders.compute_measure_tables(publisher.load())[tables.MEASURE_SUMMARY].filter(measure="family_role")
    assert summary.select("vertical", "people", "matching_people", "value").rows() == [
        ("Movies", 1, 0, 0),
        ("Sports", 2, 2, 0.75),
        ("all", 2, 2, pytest.approx(2 / 3)),
    ]
    assert (summary["low"] <= summary["value"]).all() and (summary["value"] < summary["high"]).all()


def test_first_name_counts_later_one_word_names_of_people_who_could_go_by_their_surname(publisher):
    publisher.add("Ann Lee", person_mentions=[FULL_NAME, SURNAME, FIRST_NAME])
    publisher.add("Ann Lee", person_mentions=[FULL_NAME, SURNAME, FIRST_NAME | {"in_quote": True}])
    publisher.add("Ann Lee", person_mentions=[FIRST_NAME, FULL_NAME])
    publisher.add("Ann Lee", page_id="family", person_mentions=[FULL_NAME, FIRST_NAME])
    publisher.add("Tom Lee Jr.", "male", page_id="family", person_mentions=[FULL_NAME, FIRST_NAME])
    publisher.add("Bob Roe", "male", page_id="family", person_mentions=[FULL_NAME, SURNAME])
    publisher.add("Zola Kay", person_mentions=[FULL_NAME, FIRST_NAME])
    publisher.add("Zola", identity="Zola Kay", person_mentions=[{"name_form": "other"}])
    assert publisher.get_values("first_name") == {"Ann Lee": 0.5, "Bob Roe": 0}


def test_quote_length_is_the_mean_of_words_over_the_pages_that_quote_the_person(publisher):
    for quote_count in (0, 1, 3):
        publisher.add("Ann Lee", quotes=[{"kind": "direct"}] * quote_count)
    publisher.add("Eve Fox")
    assert publisher.get_values("quote_length") == {"Ann Lee": 8}
    assert publisher.get_values("quoted") == {"Ann Lee": 2 / 3, "Eve Fox": 0}


def test_only_confident_sentiment_counts_and_agency_leaves_out_speech(publisher):
    unsure = {"sentiment": "negative", "confidence": MIN_SENTIMENT_CONFIDENCE - 0.01}
    sentences = [{"sentiment": "negative"}, unsure, {"sentiment": "positive"}, {"sentiment": "positive"}]
    verbs = [{"role": "agent"}, {"role": "patient"}, {"speech": True}, {"counted": False}]
    publisher.add("Ann Lee", sentiments=sentences, person_verbs=verbs)
    values = [publisher.get_values(measure) for measure in ("negative_sentiment", "positive_sentiment", "agent")]
    assert values == [{"Ann Lee": 0.25}, {"Ann Lee": 0.5}, {"Ann Lee": 0.5}]


def test_a_noun_theme_is_a_share_of_the_persons_descriptive_nouns(publisher):
    noun = {"kind": "descriptive_noun"}
    publisher.add("Ann Lee", person_attributes=[noun | {"theme": "appearance"}, noun])
    publisher.add("Eve Fox", person_attributes=[noun])
    publisher.add("Ida Roe")
    assert publisher.get_values("noun_theme:appearance") == {"Ann Lee": 0.5, "Eve Fox": 0}
    assert publisher.get_values("descriptive_noun") == {"Ann Lee": 1, "Eve Fox": 1, "Ida Roe": 0}


def test_evidence_exists_for_exactly_the_pages_that_raise_a_value(publisher):
    rng = random.Random(0)
    choices = {
        "person_attributes": [FAMILY_ROLE, {"kind": "age"}, {"kind": "age", "counted": False}],
        "person_mentions": [FULL_NAME, FIRST_NAME, SURNAME],
        "person_verbs": [{"role": "agent"}, {"role": "patient"}, {"speech": True}],
        "sentiments": [{"sentiment": "negative"}, {"sentiment": "positive", "confidence": 0.5}],
        "quotes": [{"kind": "direct"}],
    }
    for index in range(100):
        annotations = {table: rng.choices(items, k=rng.randrange(4)) for table, items in choices.items()}
        publisher.add(f"P {index % 30}", credit=index % 10 == 0, **annotations)
    dataset, key = publisher.load(), ("measure", "page_id", "person_id")
    evidence, values = dataset.run_query(EVIDENCE_SQL), dataset.run_query(PAGE_VALUES_SQL)
    assert evidence["measure"].n_unique() == 7
    assert set(evidence.select(key).rows()) == set(values.filter(pl.col("count") > 0).select(key).rows())


def test_the_baseline_method_gets_no_values_from_tables_that_it_leaves_empty(publisher):
    publisher.add("Ann Lee", person_mentions=[{"name_form": None}], sentiments=[{"sentiment": "neutral"}])
    assert set(publisher.load().run_query(PERSON_VALUES_SQL)["measure"]) == {"negative_sentiment", "positive_sentiment"}


def test_a_slant_is_found_once_and_copied_to_the_only_vertical(publisher):
    publisher.add_group("female", 100, 30)
    publisher.add_group("male", 200, 10)
    vertical, overall = publisher.run_tests().rows(named=True)
    assert vertical == overall | {"vertical": "Sports", "repeats_wider_cell": True}
    expected = {"female_value": 0.3, "male_value": 0.05, "difference": 0.25, "female_people": 100, "male_people": 200}
    assert {column: overall[column] for column in expected} == pytest.approx(expected)
    assert (overall["verdict"], overall["q_value"], overall["fragile"]) == ("differs", overall["p_value"], False)
    assert overall["male_high"] < overall["female_low"] and 0 < overall["difference_low"] < 0.25


def test_a_gap_that_follows_only_from_coverage_is_no_finding(publisher):
    publisher.add_group("female", 150, 45)
    publisher.add_group("male", 50, 15)
    publisher.add_group("female", 10, 0, page_count=4)
    publisher.add_group("male", 150, 0, page_count=4)
    finding = publisher.get_finding()
    assert finding["female_low"] > finding["male_high"]
    assert (finding["verdict"], finding["difference"]) == ("no-difference-found", pytest.approx(0))


def test_the_adjusted_values_point_the_way_of_the_difference_when_the_plain_ones_do_not(publisher):
    publisher.add_group("female", 200, 100, vertical="Movies")
    publisher.add_group("male", 40, 32, vertical="Movies")
    publisher.add_group("female", 40, 0)
    publisher.add_group("male", 200, 40)
    finding = publisher.get_finding()
    assert finding["female_value"] > finding["male_value"] and finding["verdict"] == "differs"
    adjusted = [finding[column] for column in ("first_adjusted_value", "second_adjusted_value", "difference")]
    assert adjusted == pytest.approx([0.25, 0.5, -0.25])


def test_a_finding_that_fails_without_one_person_is_fragile(publisher):
    publisher.add_group("female", 100, 5)
    publisher.add_group("male", 120, 0)
    finding = publisher.get_finding()
    expected = {"verdict": "differs", "fragile": True, "fragile_reason": "one person", "fragile_person": "P 0000"}
    assert finding | expected == finding


def test_a_finding_that_fails_without_the_people_who_need_review_is_fragile(publisher):
    publisher.add_group("female", 20, 20, needs_review=True)
    publisher.add_group("female", 80, 4)
    publisher.add_group("male", 100, 5)
    finding = publisher.get_finding()
    assert finding | {"verdict": "differs", "fragile": True, "fragile_reason": "needs review"} == finding


@pytest.mark.parametrize(("women", "matching_count", "is_tested"), [(30, 5, True), (29, 5, False), (30, 4, False)])
def test_a_test_needs_thirty_pages_of_each_gender_and_five_matching_people(publisher, women, matching_count, is_tested):
    publisher.add_group("female", women, matching_count)
    publisher.add_group("male", 50, 0)
    assert publisher.run_tests().is_empty() != is_tested


def test_a_source_counts_once_per_page_in_the_group_of_the_page_or_else_the_usual_one(publisher):
    def state(*groups):
        return [{"kind": "occupation", "occupation_group": group} for group in groups]

    quotes = [{"kind": "direct"}] * 2
    publisher.add("Ann Lee", quotes=quotes, person_attributes=state("law", "arts"))
    publisher.add("Ann Lee", quotes=quotes)
    publisher.add("Bob Roe", "male", quotes=quotes, person_attributes=state("law"))
    publisher.add("Tom Fox", "male", person_attributes=state("law"))
    publisher.add("Kim Day", "unknown", quotes=quotes, person_attributes=state("law"))
    publisher.add("Eve Fox", quotes=quotes)
    sources = builders.compute_occupation_sources(publisher.load()).filter(vertical="all").sort("occupation_group")
    rows = sources.select("occupation_group", "female_sources", "male_sources", "female_people", "share").rows()
    assert rows == [("law", 2, 1, 1, 2 / 3), ("unstated", 1, 0, 1, 1)]


def test_distinctive_terms_count_people_and_not_uses(publisher):
    for index in range(10):
        publisher.add(f"Ann {index}", person_verbs=[{"verb": "flaunt" if index < 4 else "win"}])
        publisher.add(f"Bob {index}", "male", person_verbs=[{"verb": "win" if index else "sue"}] * 9)
    terms = builders.compute_distinctive_terms(publisher.load()).filter(vertical="all").sort("gender")
    rows = terms.select("kind", "gender", "term", "female_people", "male_people", "female_share").rows()
    assert rows == [("agent_verb", "female", "flaunt", 4, 0, 0.4), ("agent_verb", "male", "win", 6, 9, 0.6)]
