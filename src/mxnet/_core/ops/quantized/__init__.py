"""The operators of int8 models."""
