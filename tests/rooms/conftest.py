import pytest
from rooms.simulation import World


@pytest.fixture
def world():
    return World()
