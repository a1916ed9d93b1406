"""Finds the topics: ``ops/<family>`` for operator rows and ``programs/<topic>`` for programs."""

from __future__ import annotations

from tests.ops import table
from tests.oracle import runner

_KINDS = {"ops": table, "programs": runner}


def all_topics():
    return [topic for kind in _KINDS.values() for topic in kind.topics()]


def cases_of(topic):
    return _KINDS[topic.partition("/")[0]].cases(topic)


def select(topics, wanted):
    """The topics that are wanted, by their full or their short name. No names means all."""
    spellings = {topic: {topic, topic.partition("/")[2]} for topic in topics}
    if unknown := set(wanted).difference(*spellings.values()):
        raise ValueError(f"Unknown topic {', '.join(sorted(unknown))}. The topics are {', '.join(topics)}.")
    return [topic for topic in topics if not wanted or spellings[topic] & set(wanted)]
