import pytest

import standoff


@pytest.fixture(scope="session")
def extract():
    return standoff.load("extract")
