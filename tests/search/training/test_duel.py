import pytest

from engine.training.duels import pairing
from search.training.duel import Duellist, play_pair

RECKLESS = Duellist(margins=(("reverse_futility_improving", 2000), ("futility_base", -2000)))


def test_equal_duellists_share_each_pair_when_nodes_are_counted():
    pair_of = pairing("xiangqi", 200)
    assert [play_pair(pair_of(n, Duellist(), Duellist()))[1] for n in range(4)] == [2] * 4


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_duellist_that_prunes_every_quiet_move_loses(is_timed):
    pair_of = pairing("xiangqi", 1000, is_timed)
    assert sum(play_pair(pair_of(n, RECKLESS, Duellist()))[1] for n in range(12)) < 24
