from tests.gui.monkey import Monkey


def test_a_random_user_meets_no_error_no_nan_and_nothing_stale(user, tmp_path):
    user.start()
    monkey = Monkey(user, seed=0, folder=tmp_path)
    # A round that ends on a playing, stopped or busy page compares nothing, so more may be needed.
    for done in range(24):
        if done >= 8 and monkey.compared >= 8:
            break
        for _ in range(30):
            monkey.act()
        monkey.check_nothing_is_stale(patience=2)
    monkey.stop()
    assert len(set(monkey.log)) > 40
    assert monkey.compared >= 8
