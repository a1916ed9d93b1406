"""Passages that the optimizers' docstrings share."""

OPTIONS = """
rescale_grad
    Multiplies each gradient; usually one over the batch size.
param_idx2name
    The name of each index. Named parameters decay only if they end in ``_weight`` or ``_gamma``.
wd
    The weight decay.
clip_gradient
    Limits each element of a gradient to this magnitude.
learning_rate
    0.01 by default. With ``lr_scheduler``, it replaces the schedule's ``base_lr``. A warm-up, ``PolyScheduler``
    and ``CosineScheduler`` keep to the ``base_lr`` that they were made with.
lr_scheduler
    Gives the learning rate from the number of updates.
sym
    A symbol whose arguments may carry ``lr_mult`` and ``wd_mult``.
begin_num_update
    The number of updates to start counting from.
multi_precision
    Update a float32 copy of each 16-bit parameter, and round the parameter from it.
param_dict
    The Gluon parameter of each index, for its ``lr_mult`` and ``wd_mult``.
"""

KEYWORDS = """
**kwargs
    The other options of ``Optimizer``, such as ``wd``, ``rescale_grad``, ``clip_gradient`` and
    ``lr_scheduler``.
"""

RATE = """
learning_rate
    The ``lr`` of the update. With ``lr_scheduler``, this value replaces the schedule's ``base_lr`` even when it
    is the default, so give both the same.
"""

BETAS = """
beta1, beta2
    How much of its earlier value is kept at each update by the gradient's running mean, and by its running
    size.
"""

MOMENTUM = """
momentum
    The share of the velocity that is kept at each update. With 0, no velocity is stored.
"""

LAZY = """
lazy_update
    With a row-sparse gradient, whether to change only the rows that it stores. The others then get no weight
    decay and no momentum, so the result differs from that of a dense gradient.
"""

UPDATE = """
index
    The parameter's number or name. It selects the update count, ``lr_mult`` and ``wd_mult``.
weight
    The parameter's array.
grad
    The gradient, of the weight's shape.
state
    The state that was created for this parameter.
"""
