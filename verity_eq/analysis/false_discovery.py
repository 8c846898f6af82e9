"""One false-discovery control over a family of tests, weighted toward its primary tests."""

import numpy as np

PRIMARY_SHARE = 0.8  # The least part of the error rate that the primary tests get together.


def allocate_error_shares(is_primary: np.ndarray) -> np.ndarray:
    """Return each test's part of the error rate. The parts sum to 1, and no secondary test gets more than a primary."""
    primary_count = int(is_primary.sum())
    primary_share = max(PRIMARY_SHARE, primary_count / len(is_primary)) if primary_count else 0
    secondary_count = len(is_primary) - primary_count
    return np.where(is_primary, primary_share / max(primary_count, 1), (1 - primary_share) / max(secondary_count, 1))


def compute_q_values(p_values: np.ndarray, error_shares: np.ndarray) -> np.ndarray:
    """Apply Genovese, Roeder and Wasserman's weighted Benjamini-Hochberg adjustment, but never lower a p-value."""
    weighted = p_values / error_shares
    order = np.argsort(weighted)[::-1]
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(weighted[order] / np.arange(len(order), 0, -1))
    return np.clip(q_values, p_values, 1)
