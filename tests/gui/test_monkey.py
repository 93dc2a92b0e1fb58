from tests.gui.monkey import Monkey


def test_a_random_user_meets_no_error_no_nan_and_nothing_stale(user, tmp_path):
    user.start()
    monkey = Monkey(user, seed=0, folder=tmp_path)
    for _ in range(8):
        for _ in range(30):
            monkey.act()
        monkey.check_nothing_is_stale(patience=2)
    monkey.stop()
    assert len(set(monkey.log)) > 40
    assert monkey.compared >= 8
