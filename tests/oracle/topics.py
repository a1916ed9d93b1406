"""Finds the topics: ``ops/<family>`` for operator rows, ``programs/<topic>`` and ``clients/<topic>`` for programs."""

from __future__ import annotations

from tests.mxnet._core.ops import table
from tests.oracle import runner


def all_topics():
    return [*table.topics(), *runner.topics("programs"), *runner.topics("clients")]


def cases_of(topic):
    return (table if topic.startswith("ops/") else runner).cases(topic)


def select(topics, wanted):
    """The topics that are wanted, by their full or their short name. No names means all."""
    spellings = {topic: {topic, topic.partition("/")[2]} for topic in topics}
    if unknown := set(wanted).difference(*spellings.values()):
        raise ValueError(f"Unknown topic {', '.join(sorted(unknown))}. The topics are {', '.join(topics)}.")
    return [topic for topic in topics if not wanted or spellings[topic] & set(wanted)]
