"""Passages that the metrics' docstrings share."""

NAMES = """
name
    The name that ``get`` reports.
output_names, label_names
    The outputs and the labels that ``update_dict`` uses. None stands for all.
"""

AVERAGE = """
average
    "macro" is the mean of each batch's score, and "micro" is one score of all samples.
"""

LIKELIHOOD = """
eps
    Keeps the logarithm finite where a probability is 0.
"""

FUNCTION = """
name
    The name that ``get`` reports. By default it is the function's.
allow_extra_outputs
    Leave out the outputs that have no label, such as the states of an RNN, instead of raising an error.
"""
