"""The weights, pools and refusals that ONNX's node tests leave out."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("mode", "wanted"), [("TF", [2, 1, 0]), ("IDF", [0.5, 4, 0]), ("TFIDF", [1, 4, 0])]
)
def test_ngrams_of_strings_are_weighted(run_node, mode, wanted):
    [y] = run_node(
        "TfIdfVectorizer",
        [np.array(["a", "b", "a"], object)],
        mode=mode,
        min_gram_length=1,
        max_gram_length=2,
        max_skip_count=0,
        pool_strings=["a", "a", "b", "b", "b"],
        ngram_counts=[0, 1],
        ngram_indexes=[0, 1, 2],
        weights=[0.5, 4.0, 9.0],
    )
    assert y.tolist() == wanted


def test_a_locale_with_its_own_cases_is_refused(run_node):
    words = [np.array(["I"], object)]
    [y] = run_node("StringNormalizer", words, case_change_action="LOWER", locale="de_DE.UTF-8")
    assert y.tolist() == ["i"]
    with pytest.raises(ValueError, match="tr_TR"):
        run_node("StringNormalizer", words, case_change_action="LOWER", locale="tr_TR")
