from itertools import count

import pytest
from rooms.simulation import World


@pytest.fixture
def world():
    return World()


@pytest.fixture(autouse=True)
def same_pieces(monkeypatch):
    monkeypatch.setattr("fangkuai.server.contest.fresh_seed", count(1).__next__)
