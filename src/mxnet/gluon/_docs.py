"""Passages that the docstrings of blocks, parameters, layers, losses and cells share."""

NAMING = """
prefix
    Starts the names of the block's parameters. None numbers the block by its kind, as in ``dense0_``.
params
    Another block's ``ParameterDict``, to share its parameters. None makes new ones.
"""

BLOCK_KWARGS = """
**kwargs
    ``prefix`` and ``params``, as for ``Block``.
"""

INITIALIZERS = """
weight_initializer, bias_initializer
    Each an ``Initializer`` or its name. None leaves the choice to ``initialize()``.
"""

CONVOLUTION = """
channels
    The number of filters, and so of output channels.
kernel_size
    The extent of a filter. Like the other sizes, it is one integer for all spatial axes, or one for each.
strides
    The step from one position of a filter to the next.
dilation
    The step between the taps of a filter. 1 leaves no gaps.
groups
    Splits the input and output channels into this many groups, and connects only those of the same group.
in_channels
    The number of input channels. 0 takes it from the first input.
activation
    The name of an ``Activation`` to apply to the result, or None.
use_bias
    Whether a learned number is added to each output channel.
"""

AFFINE = """
epsilon
    Added to the variance, so that constant data is not divided by zero.
center
    Whether the shift ``beta`` is learned. If not, it keeps its initial value and is still added.
beta_initializer, gamma_initializer
    The first values of the shift and of the scale: each an ``Initializer`` or its name.
"""

BATCH_STATISTICS = """
scale
    Whether the scale ``gamma`` is learned. If not, the layer computes with a scale of 1.
momentum
    The share of the old running statistics that each training batch keeps: one minus PyTorch's momentum.
use_global_stats
    Whether to use the running statistics in training too, which freezes them.
running_mean_initializer, running_variance_initializer
    The first values of the running statistics.
in_channels
    The number of channels. 0 takes it from the first input.
"""

LOSS_WEIGHTING = """
weight
    A number that multiplies the loss. None is the same as 1.
batch_axis
    The axis of the samples.
**kwargs
    ``prefix`` and ``params``, as for ``Block``.
"""

RECURRENT_INITIALIZERS = """
i2h_weight_initializer, h2h_weight_initializer
    For the weights on the input and on the previous output: each an ``Initializer`` or its name. None leaves the
    choice to ``initialize()``.
i2h_bias_initializer, h2h_bias_initializer
    The same, for the two biases.
"""

RECURRENT_SIZES = """
hidden_size
    The number of units, which is the width of the states.
input_size
    The number of features in one step of the input. 0 takes it from the first input.
"""

BEGIN_STATE = """
batch_size
    The number of sequences. With symbols, 0 leaves it to shape inference.
func
    Makes one state, from the keywords ``name`` and those in ``state_info``. For symbols, pass ``mx.sym.zeros``.
**kwargs
    More keywords for ``func``, such as ``ctx`` and ``dtype``.
"""

INITIALIZING = """
init
    The ``Initializer`` of the parameters that have none of their own.
ctx
    A context, or a list of them that each get a copy. None is the current context.
verbose
    Whether ``init`` logs what it initializes.
force_reinit
    Whether to draw new values for parameters that have some. Otherwise they keep them, with a warning.
"""

LOADING = """
ctx
    A context or a list of them, for the parameters that are not yet initialized. None is the CPU.
allow_missing
    Whether a parameter without a saved array is left as it is, instead of being an error.
ignore_extra
    Whether a saved array without a parameter is skipped, instead of being an error.
"""

CASTING = """
cast_dtype
    Whether to accept a saved array of another type than its parameter.
dtype_source
    With ``cast_dtype``, the type that results: the parameter's (``'current'``) or the array's (``'saved'``).
"""
