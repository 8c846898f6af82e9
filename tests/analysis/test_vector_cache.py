import duckdb
import polars as pl

from tests.analysis.synthetic import HashEmbedder
from verity_eq.analysis.vector_cache import VectorCache
from verity_eq.schema.analysis_tables import WORD_VECTORS
from verity_eq.warehouse.connection import prepare_warehouse
from verity_eq.warehouse.writing import insert_rows


def test_a_word_is_embedded_once_per_warehouse():
    connection, embedder = duckdb.connect(), HashEmbedder()
    prepare_warehouse(connection)
    cache = VectorCache(embedder, connection)
    first_rows = cache.embed_words(pl.DataFrame({"domain": "a.example", "adjective": ["calm", "old"]}), [])
    insert_rows(connection, WORD_VECTORS, first_rows.select(WORD_VECTORS.column_names))
    second_rows = cache.embed_words(pl.DataFrame({"domain": "b.example", "adjective": ["old", "wise"]}), [])
    assert sorted(embedder.sentences) == ["calm", "old", "wise"]
    assert second_rows["vector"][0].to_list() == first_rows["vector"][1].to_list()


def test_vectors_of_another_device_are_not_reused():
    embedder, words = HashEmbedder(), pl.DataFrame({"domain": "a.example", "adjective": ["calm"]})
    stored_rows = VectorCache(embedder, device="cpu").embed_words(words, [])
    VectorCache(embedder, device="cpu").embed_words(words, [stored_rows])
    assert embedder.sentences == ["calm"]
    VectorCache(embedder, device="cuda").embed_words(words, [stored_rows])
    assert embedder.sentences == ["calm", "calm"]
