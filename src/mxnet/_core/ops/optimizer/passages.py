"""The passages that the docstrings of the update operators share."""

WEIGHT = """
weight : NDArray or Symbol
    The weight before the step. Pass it as ``out`` too, to update it in place.
"""
GRAD = """
grad : NDArray or Symbol
    Its gradient, of the same shape.
"""
MASTER = """
weight32 : NDArray or Symbol
    A float32 copy of the 16-bit weight, which the computation uses in its place. A step writes it in place, and
    returns it rounded.
"""
MOMENTS = """
mean, var : NDArray or Symbol
    The running means of the gradient and of its square, in the weight's shape. They are written in place.
"""
BETAS = """
beta1, beta2 : float
    The shares of their old values that the running means keep: of the gradient, and of its square.
"""
EPSILON = """
epsilon : float
    Keeps the divisor above 0.
"""
VELOCITY = """
mom : NDArray or Symbol
    The momentum's state, in the weight's shape. It is written in place.
"""
MOMENTUM = """
momentum : float
    The share of its old value that the momentum's state keeps.
"""
RATE = """
lr : float
    The learning rate.
"""
DECAY = """
wd : float
    The weight decay: the strength with which the step pulls the weight towards 0.
"""
SCALING = """
rescale_grad : float
    Multiplies the gradient first, usually by 1 / batch size.
clip_gradient : float
    The largest magnitude of an element of the scaled gradient. A negative value means no clipping.
"""
LAZY = """
lazy_update : bool
    With a row-sparse gradient, whether to change only the rows that it stores. The others then get no weight decay
    and no momentum. The states must be stored as the weight is.
"""
STEP = """
t : int
    The number of this update, counted from 1.
"""
