"""Passages that the docstrings of the checks share."""

PAIR = """
a, b
    The actual and the desired values, as NDArrays or NumPy arrays.
"""

TOLERANCES = """
rtol, atol
    The relative and the absolute tolerance: a number, a dict by dtype, or None for the default of the less
    precise array.
"""

EQUAL_NAN = """
equal_nan
    Whether two NaNs count as equal.
"""

REPORT = """
names
    What the message calls the two arrays.
mismatches
    Its first number is how many of the worst elements the message lists.
"""

GRAPH = """
sym
    The symbol to check.
location
    The values of its arguments: a list in the order of ``list_arguments``, or a dict by name.
aux_states
    The values of its auxiliary states, in the same forms.
ctx
    The context to run on. None is the current one.
dtype
    The type that NumPy values are converted to. NDArrays stay as they are.
"""

GENERATOR = """
generator
    A function from a count to as many independent samples.
nsamples
    How many samples a test draws.
"""

BUCKETS = """
buckets
    Single values, or intervals ``(low, high)`` that hold ``low`` and not ``high``.
probs
    The probability of each bucket.
"""

ZERO_SIZE = """
allow_zero_size
    Let sizes start at 0 instead of 1.
"""
