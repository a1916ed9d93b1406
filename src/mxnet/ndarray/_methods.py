"""The NDArray methods that are operators under another spelling."""


class OperatorMethods:
    """Filled from the registry when NDArray is defined."""

    __slots__ = ()
