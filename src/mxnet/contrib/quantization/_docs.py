"""Passages that the entry points' docstrings share."""

SCHEME = """
quantized_dtype
    The activations' type: ``'int8'``, ``'uint8'``, or ``'auto'``, which is uint8 where calibration saw no negative
    value. With ``'uint8'``, a value that was seen to be negative gets int8 and a warning. Weights are always int8.
quantize_mode
    ``'full'`` converts every operator that has an int8 form. ``'smart'`` converts convolutions and dense layers, and
    other operators only between two of those.
"""
GRANULARITY = """
quantize_granularity
    ``'tensor-wise'`` gives a dense layer's weight one scale, and ``'channel-wise'`` one for each output, which takes
    the fused operators. A calibrated, fused convolution has one for each output either way.
"""
CALIB_MODE = """
calib_mode
    How each activation gets its range. ``'naive'``: the least and the greatest value seen. ``'entropy'``: the
    threshold that changes its histogram least, which clips outliers. ``'none'``: it is measured at every call.
"""
CALIB_DATA = """
calib_data
    A ``DataIter``, a ``DataLoader`` or a list of batches, like the data that the model will get. Arrays beyond the
    model's inputs, such as labels, are left aside.
num_calib_examples
    Calibration stops after the batch that reaches this many examples. None reads them all.
"""
COLLECTOR = """
LayerOutputCollector
    For ``calib_mode='customize'``: an object whose ``collect(name, array)`` is shown each activation, with the name as
    bytes, and whose ``min_max_dict`` then has a ``(min, max)`` by name. Other ranges are measured at every call.
"""
PLACE = """
ctx
    The context on which the work is done.
logger
    A ``logging.Logger``, or the module, that is told which layers are converted. None is silent.
"""
