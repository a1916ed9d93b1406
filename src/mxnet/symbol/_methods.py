"""The Symbol methods that are operators under another spelling."""


class OperatorMethods:
    """Filled from the registry when Symbol is defined."""

    __slots__ = ()
