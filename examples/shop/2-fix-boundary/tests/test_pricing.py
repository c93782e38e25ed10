from pricing import shipping_fee


def test_exactly_100_ships_free():
    assert shipping_fee(100) == 0


def test_large_orders_ship_free():
    assert shipping_fee(500) == 0
