"""Synthetic publishers with known ground truth, inserted into a warehouse without running the page models."""

import hashlib
import random
from collections import defaultdict
from datetime import datetime, timedelta

import duckdb
import numpy as np
import polars as pl

from verity_eq.analysis import builders
from verity_eq.analysis.dataset import AnalysisDataset
from verity_eq.analysis.descriptor_tables import compute_descriptor_tables
from verity_eq.analysis.options import VerdictOptions
from verity_eq.analysis.presence_tables import PresenceOptions, compute_presence_tables
from verity_eq.analysis.themes import load_themes
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema import analysis_tables as tables
from verity_eq.schema import page_tables
from verity_eq.schema.catalog import TABLES
from verity_eq.schema.presence_tables import NO_DESK, PAGE_DESKS
from verity_eq.schema.table import Partition, Table
from verity_eq.warehouse.connection import prepare_warehouse

THEME_BY_WORD = dict(load_themes().words.rows())
APPEARANCE_WORDS = ["beautiful", "elegant", "glamorous", "gorgeous", "pretty", "slim", "stylish"]
WORDS = [*APPEARANCE_WORDS, *sorted(THEME_BY_WORD)[::14], "busy", "local", "ready"]
OPTIONS = VerdictOptions(permutations=4000)
PAGE_TABLES = [table for table in vars(page_tables).values() if isinstance(table, Table)] + [PAGE_DESKS]


class HashEmbedder:
    """A deterministic fake of BERT that records the sentences it embeds."""

    def __init__(self):
        self.sentences = []

    def embed_spans(self, items):
        self.sentences += {sentence for sentence, _, _ in items}
        return np.array(
            [1 + _hash_to_vector(sentence[start:end]) + _hash_to_vector(sentence) / 2 for sentence, start, end in items]
        )


def _hash_to_vector(text):
    return np.random.default_rng(list(hashlib.md5(text.encode()).digest())).standard_normal(768, np.float32)


def make_page(domain, index, name, gender, words, *, vertical="Sports", sentiment="positive", **overrides):
    """Return a page about one person, with a sentence for each word."""
    published = datetime(2024, 1, 1) + timedelta(days=index * 2)
    location = {"domain": domain, "vertical": vertical, "page_id": f"{domain}-{index:05}", "published": published}
    content = {"url": f"https://{domain}/{index}", "title": f"Story {index}", "words": words, "sentiment": sentiment}
    person = {"name": name, "gender": gender, "person_key": f"{name}|{gender}", "credit": False}
    return location | content | person | {"in_quote": False, "descriptor": None} | overrides


def make_publisher(
    domain, seed=0, slant=0.0, page_count=200, genders=("female", "male", "male"), slanted_gender="female"
):
    """Return pages with Zipf coverage and per-person favorite words. `slant` is the extra share on appearance."""
    rng = random.Random(seed)
    people = [
        (f"Person {index}", rng.choice(genders), rng.sample(WORDS, 2), rng.choice(["Sports", "Movies"]))
        for index in range(page_count // 2 + 1)
    ]
    page_subjects = rng.choices(people, [1 / (rank + 4) for rank in range(len(people))], k=page_count)
    result = []
    for index, (name, gender, favorite_words, vertical) in enumerate(page_subjects):
        pools = [favorite_words if rng.random() < 0.3 else WORDS for _ in range(3)]
        words = [
            rng.choice(APPEARANCE_WORDS if gender == slanted_gender and rng.random() < slant else pool)
            for pool in pools
        ]
        sentiment = rng.choice(["negative", "neutral", "positive"])
        result.append(make_page(domain, index, name, gender, words, vertical=vertical, sentiment=sentiment))
    return result


def create_warehouse(pages):
    connection = duckdb.connect()
    prepare_warehouse(connection)
    add_pages(connection, pages)
    return connection


def add_pages(connection, pages):
    rows = defaultdict(list)
    for page in pages:
        person = {"gender_evidence": "pronoun: she", **page, "person_id": 0, "negated": False, "descriptive": True}
        rows["pages"].append({"text": "Quoted words.", **person})
        rows["page_desks"].append({"desk": page.get("section") or NO_DESK, **page})
        for name, gender in page.get("author_genders", {}).items():
            rows["page_authors"].append({**page, "name": name, "author_key": name.lower(), "gender": gender})
        rows["people"].append({"affiliation": f"Firm {len(page['name'])}", **person})
        rows["brand_safety"].append({"topic": "crime", **page})
        rows["quotes"].append({**person, "start_char": 0, "end_char": 13})
        for index, word in enumerate(page["words"]):
            prefix = f"On day {page['page_id'][-5:]}.{index}, {page['name']} was "
            start = index * 1000
            sentence = {**person, "sentence_id": index, "start_char": start, "sentence": f"{prefix}{word} again."}
            span = {**sentence, "start_char": start + len(prefix), "end_char": start + len(prefix + word)}
            rows["gendered_sentences"].append(sentence)
            rows["sentiments"].append(sentence)
            rows["person_mentions"].append({**sentence, "in_headline": index == 0, "kind": "name"})
            counted = not page["in_quote"]
            if verb := page.get("verb"):
                rows["person_verbs"].append(
                    {**span, "verb": verb, "role": "agent", "speech": False, "counted": counted}
                )
            rows["adjectives"].append({**span, "adjective": word, "theme": THEME_BY_WORD.get(word), "counted": counted})
            if word == page["descriptor"]:
                rows["adjectives"].pop()
                rows["descriptors"].append({**span, "kind": "religion"})
    for table in PAGE_TABLES:
        if rows[table.name]:
            frame = pl.DataFrame(rows[table.name], infer_schema_length=None)
            _insert_rows(connection, table, frame.select(name for name in table.column_names if name in frame.columns))
    connection.execute("""
        DELETE FROM identities;
        INSERT INTO identities BY NAME
        SELECT domain, person_key, min(name) AS name, [] AS aliases, min(gender) AS gender, false AS needs_review,
            min(gender_evidence) AS gender_evidence, count(*) AS page_count
        FROM people GROUP BY ALL
    """)


def make_described_pages(domain, descriptor, person_count, words, *, start=10_000, **overrides):
    """Return one page for each of `person_count` new women, with `descriptor` and two of `words`."""
    rng = random.Random(start)
    return [
        make_page(domain, index, f"Person {index}", "female", [descriptor, *rng.sample(words, 2)], **overrides)
        | {"descriptor": descriptor, "published": datetime(2024, 6, 1)}
        for index in range(start, start + person_count)
    ]


def run_builders(connection, partitions=None, embedder=None, options=OPTIONS):
    """Run every builder in dependency order and store its rows, for `partitions` or for all of them."""
    stored_partitions = connection.sql("SELECT DISTINCT domain, vertical FROM pages").fetchall()
    partitions = [Partition(*key) for key in partitions or stored_partitions]
    domains = sorted({partition.domain for partition in partitions})
    vector_cache = VectorCache(embedder or HashEmbedder())
    connection.register("keys", pl.DataFrame(partitions, schema=Partition._fields, orient="row"))
    for build in (
        lambda: builders.build_top_adjectives(connection, partitions),
        lambda: builders.build_embeddings(connection, partitions, vector_cache),
        lambda: builders.build_scores(connection, partitions, options),
        lambda: builders.build_roll_ups(connection, domains, vector_cache, options),
        lambda: builders.build_measure_summary(connection, domains),
        lambda: builders.build_occupation_sources(connection, domains),
        lambda: builders.build_distinctive_terms(connection, domains),
        lambda: builders.build_findings(connection, domains, vector_cache, options),
        lambda: builders.build_theme_shares(connection, domains),
        lambda: builders.build_distinctive_words(connection, domains),
        lambda: compute_presence_tables(AnalysisDataset(connection, domains), PresenceOptions()),
        lambda: builders.build_descriptor_summary(connection, domains),
        lambda: compute_descriptor_tables(AnalysisDataset(connection, domains), vector_cache, options),
    ):
        for table, frame in build().items():
            key = "domain, vertical" if table in tables.PARTITION_TABLES else "domain"
            connection.execute(f"DELETE FROM {table.name} WHERE ({key}) IN (SELECT {key} FROM keys)")
            _insert_rows(connection, table, frame)
    return connection


def _insert_rows(connection, table, frame):
    connection.register("new_rows", frame.to_arrow())
    connection.execute(f"INSERT INTO {table.name} BY NAME FROM new_rows")


def copy_tables(source, names):
    """Return a new warehouse with the rows of `names`. Every other stored table is dropped, so reading one raises."""
    target = create_warehouse([])
    for table in TABLES.values():
        if table.name in names:
            _insert_rows(target, table, source.table(table.name).pl())
        elif not table.view:
            target.execute(f"DROP TABLE {table.qualified_name}")
    return target
