import pytest
from player import Player

from fangkuai.app import texts


@pytest.fixture
def player(tmp_path):
    yield Player(tmp_path)
    texts.use("en")
