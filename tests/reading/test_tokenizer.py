import pytest

from verity_eq.reading.tokenizer import CHUNK, load_tokenizer, segment_text


@pytest.mark.model
def test_plain_words_are_tokenized_as_by_spacy():
    tokenizer = load_tokenizer()
    words = [*(word.rstrip(".") for word in tokenizer.rules), "mayor", "Mayor", "NATO", "iPhone", "McCoY", "km", "s"]
    for chunk in filter(CHUNK.fullmatch, (word + ending for word in words for ending in ("", ",", "."))):
        actual = [word for segment in segment_text(chunk) for word in segment.words]
        assert actual == [token.text for token in tokenizer(chunk)]
