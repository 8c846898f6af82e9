"""Whether two pages of a domain are copies of one article, judged by their signatures alone."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache

import numpy as np

from verity_eq.ingestion.signatures import HASH_TYPE, PERMUTATION_COUNT, Signature

MIN_WORD_COUNT = 40  # A shorter page is a copy only by its URL, or if identical.
# The minimum Jaccard similarity of two bodies.
SAME_TITLE_THRESHOLD, NO_TITLE_THRESHOLD, OTHER_TITLE_THRESHOLD = 0.7, 0.8, 0.9
# The share of the shorter body that a linked page must contain. Some sites give many articles one canonical link.
LINKED_CONTAINMENT_THRESHOLD = 0.5
BAND_COUNT = 30  # With 5 rows per band, 99.6% of pairs with a similarity of 0.7 share a band.
BAND_SIZE = PERMUTATION_COUNT // BAND_COUNT * HASH_TYPE.itemsize
# These bounds keep the cost linear where thousands of pages follow one template.
MAX_BUCKET_SIZE, MAX_CANDIDATE_COUNT = 8, 16


def is_copy(first: Signature, second: Signature) -> bool:
    if _have_conflict(first.person_hashes, second.person_hashes):
        return False
    if not get_link_hashes(first).isdisjoint(get_link_hashes(second)):
        similarity, word_counts = _estimate_similarity(first, second), (first.word_count, second.word_count)
        shared_word_count = similarity / (1 + similarity) * sum(word_counts)
        if shared_word_count >= LINKED_CONTAINMENT_THRESHOLD * min(word_counts) > 0:
            return first.url_hash == second.url_hash or not _are_template_instances(first, second)
    return (
        min(first.word_count, second.word_count) >= MIN_WORD_COUNT
        and first.person_hashes == second.person_hashes
        and not _are_template_instances(first, second)
        and _estimate_similarity(first, second) >= _get_threshold(first, second)
    )


def get_link_hashes(signature: Signature) -> set[str]:
    return {link_hash for link_hash in (signature.url_hash, signature.canonical_hash) if link_hash}


class SignatureIndex:
    """Locality-sensitive hashing over MinHash bands, and a lookup by URL. `max_bucket_size` bounds each bucket."""

    def __init__(self, max_bucket_size: int | None = MAX_BUCKET_SIZE) -> None:
        self._max_bucket_size = max_bucket_size
        self._signatures: dict[str, Signature] = {}
        self._buckets: dict[Hashable, list[str]] = defaultdict(list)

    def add(self, key: str, signature: Signature, *, links_only: bool = False) -> None:
        self._signatures[key] = signature
        for bucket_key in sorted(get_link_hashes(signature)) if links_only else _iterate_bucket_keys(signature):
            if len(bucket := self._buckets[bucket_key]) != self._max_bucket_size:
                bucket.append(key)

    def find_original(self, signature: Signature) -> str | None:
        """Return the key of an indexed page of which `signature` is a copy. Linked pages are tried first."""
        linked_keys = [key for link in sorted(get_link_hashes(signature)) for key in self._buckets.get(link, ())]
        shared_bucket_counts = Counter(
            key for bucket_key in _iterate_bucket_keys(signature) for key in self._buckets.get(bucket_key, ())
        )
        candidates = shared_bucket_counts.most_common(MAX_CANDIDATE_COUNT if self._max_bucket_size else None)
        keys = dict.fromkeys([*linked_keys, *(key for key, _ in candidates)])
        return next((key for key in keys if is_copy(signature, self._signatures[key])), None)


def _iterate_bucket_keys(signature: Signature) -> Iterator[Hashable]:
    yield from sorted(get_link_hashes(signature))
    if signature.word_count >= MIN_WORD_COUNT:
        for index in range(BAND_COUNT):
            band = signature.minhash[index * BAND_SIZE : (index + 1) * BAND_SIZE]
            yield index, band, signature.person_hashes
            if index % 5 == 0:  # These buckets stay small where a template fills the others.
                yield index, band, signature.person_hashes, signature.name_hashes, signature.day_hash


def _are_template_instances(first: Signature, second: Signature) -> bool:
    """Return whether one name replaces another, or one number replaces another on a different day."""
    has_other_day = first.day_hash and second.day_hash and first.day_hash != second.day_hash
    return _have_conflict(first.name_hashes, second.name_hashes) or bool(
        has_other_day and _have_conflict(first.number_hashes, second.number_hashes)
    )


def _have_conflict(first_hashes: bytes, second_hashes: bytes) -> bool:
    """Return whether each set has a member that the other lacks."""
    first, second = _decode_hashes(first_hashes), _decode_hashes(second_hashes)
    return not (first <= second or second <= first)


@lru_cache(maxsize=4096)
def _decode_hashes(hashes: bytes) -> frozenset[int]:
    return frozenset(np.frombuffer(hashes, HASH_TYPE).tolist())


def _estimate_similarity(first: Signature, second: Signature) -> float:
    matches = np.frombuffer(first.minhash, HASH_TYPE) == np.frombuffer(second.minhash, HASH_TYPE)
    return int(np.count_nonzero(matches)) / PERMUTATION_COUNT


def _get_threshold(first: Signature, second: Signature) -> float:
    if not first.title_hash or not second.title_hash:
        return NO_TITLE_THRESHOLD
    return SAME_TITLE_THRESHOLD if first.title_hash == second.title_hash else OTHER_TITLE_THRESHOLD
