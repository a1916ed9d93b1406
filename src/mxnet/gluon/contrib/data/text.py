"""Data sets of text (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="WikiText2 WikiText103")
