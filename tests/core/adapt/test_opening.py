from tests.core.adapt.opening import opening


def test_the_opening_view_is_true_and_clear_on_18_of_20_seeds():
    views = list(map(opening, range(20)))
    assert sum(view.true and view.clear for view in views) >= 18
