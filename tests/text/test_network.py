from dataclasses import replace

import numpy as np
import pytest

from standoff import StandoffError
from standoff_text import Network, feature_matrix, fit_network, untrained_network

FEATURES = {"a": np.array([0, 0, 1, 1]), "b": np.array([0, 1, 0, 1])}


def fitted(labels, hidden):
    inputs = feature_matrix(FEATURES)
    start = untrained_network(list(FEATURES), inputs, hidden)
    return fit_network(start, inputs, np.array(labels)[:, None], steps=1500, penalty=0)


@pytest.mark.parametrize(("labels", "hidden"), [([0, 0, 1, 1], 0), ([0, 1, 1, 0], 8)])
def test_a_network_learns_and_survives_its_file(tmp_path, labels, hidden):
    replace(fitted(labels, hidden), provenance={"data": "four rows"}).save(tmp_path / "n.json")
    loaded = Network.load(tmp_path / "n.json")
    assert loaded.predict(dict(reversed(FEATURES.items()))).round().ravel().tolist() == labels
    assert loaded.provenance == {"data": "four rows"}


def test_weights_for_a_feature_that_has_gone_are_refused():
    with pytest.raises(StandoffError, match="feature 'b'"):
        fitted([0, 0, 1, 1], 0).predict({"a": [0], "c": [1]})
