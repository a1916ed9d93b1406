"""Results recorded from MXNet 1.9.1, and the tools to record and compare them. See README.md."""

from tests.oracle.runner import program, raised

__all__ = ["program", "raised"]
