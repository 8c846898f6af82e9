"""The correction of sentiment for a page's own class prior."""

import numpy as np
import pytest

from verity_eq.reading.masking import TARGET_MASK
from verity_eq.reading.sentiment import classifier

DOUBTFUL, NEGATIVE, NEUTRAL = [0.6, 0.35, 0.05], [0.98, 0.01, 0.01], [0.05, 0.9, 0.05]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ([], []),
        ([DOUBTFUL], [("negative", 0.6)]),
        ([DOUBTFUL, *[NEUTRAL] * 10], [("neutral", 0.35)]),
        ([DOUBTFUL, *[NEGATIVE] * 10], [("negative", 0.6)]),
        ([NEGATIVE, *[NEUTRAL] * 10], [("negative", 0.98)]),
    ],
)
def test_a_doubtful_label_follows_the_rest_of_its_page(monkeypatch, page, expected):
    monkeypatch.setattr(classifier, "run_network", lambda *_: list(map(np.array, page)))
    assert classifier.predict_page_sentiment([[TARGET_MASK]] * len(page))[:1] == expected
