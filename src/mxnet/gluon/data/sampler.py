"""Samplers (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="Sampler SequentialSampler RandomSampler FilterSampler BatchSampler")
