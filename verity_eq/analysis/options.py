"""The settings that the permutation tests depend on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VerdictOptions:
    seed: int = 0
    permutations: int = 10_000  # Increased for a domain with many tests. A test with a large p-value stops early.
    false_discovery_rate: float = 0.05
