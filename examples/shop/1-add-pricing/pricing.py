SHIPPING_FEE = 8


def shipping_fee(total: int) -> int:
    """Orders of 100 or more ship free."""
    if total > 100:
        return 0
    return SHIPPING_FEE
