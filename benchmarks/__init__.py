"""Times Regluon and its peers in turns, in one run. Start it with ``make bench`` or ``python -m benchmarks``."""
