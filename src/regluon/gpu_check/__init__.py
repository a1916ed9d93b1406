"""Checks a GPU against the CPU and against mathematics, for ``regluon doctor --gpu`` and ``make gpu-check``.

A part is a function that lists checks. ``running`` gives each part a ``worker`` process of its own, and ``report``
writes what they found. The parts in ``parts/`` need only the installed package.
"""
