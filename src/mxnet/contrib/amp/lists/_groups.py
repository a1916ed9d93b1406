"""Sorts the registry's operators into the groups of mixed precision, which are the same for both 16-bit types."""

from __future__ import annotations

import re

from mxnet import ndarray  # noqa: F401  (registers the operators)
from mxnet._core.registry.operators import OPERATORS, Operator

_TWO_OPERANDS = "add|sub|mul|div|mod|maximum|minimum|(not_|greater_|lesser_)?equal|greater|lesser|logical_(and|or|xor)"

# Patterns for an operator's first name. Whatever matches none computes in float32, which is always safe.
_PRODUCTS = "Convolution|Deconvolution|FullyConnected|RNN"
_ALIKE_INPUTS = (
    f"(elemwise_|broadcast_|_)({_TWO_OPERANDS})|add_n|Concat|_rnn_param_concat|stack|where|dot|batch_dot"
    "|_contrib_interleaved_matmul_.*|_slice_assign|UpSampling"
)
_ANY_TYPE = "|".join(
    [
        # They keep their sums and statistics in float32 themselves.
        "BatchNorm|_contrib_BatchNormWithReLU|Pooling(_v1)?|_contrib_AdaptiveAvgPooling2D|_contrib_BilinearResize2D",
        # Their results are no larger than their inputs, or only by a constant.
        "Activation|LeakyReLU|relu|sigmoid|hard_sigmoid|softsign|tanh|erf|sin|cos|arctan|arcsinh|arccosh|sqrt|cbrt|abs|sign",
        "negative|floor|ceil|trunc|fix|round|rint|degrees|radians|clip|logical_not|max|min|sort|Dropout",
        f"_(plus|r?minus|rmod|{_TWO_OPERANDS})_scalar|_contrib_div_sqrt_dim|_contrib_gradientmultiplier",
        # They only move elements.
        "Reshape|Flatten|expand_dims|squeeze|transpose|SwapAxis|reverse|tile|repeat|Pad|Crop|diag|depth_to_space",
        "space_to_depth|broadcast_(to|axis)|(broadcast|reshape|slice)_like|slice(_axis)?|_slice_assign_scalar",
        "SliceChannel|_split_v2|Sequence(Mask|Last|Reverse)|take|batch_take|pick|gather_nd|scatter_nd|Embedding",
        "_contrib_boolean_mask|_shuffle|_copy|BlockGrad|cast_storage",
        # Their types are the caller's choice.
        "Cast|amp_cast|amp_multicast|(zeros|ones|_random_.*)_like|shape_array|size_array|one_hot|_contrib_index_array",
        # Optimizers and their checks work on arrays as they are stored.
        ".*_update(_phase[12])?|(multi_)?all_finite|multi_sum_sq|multi_lars|reset_arrays",
    ]
)

# The same groups in the NumPy family, for a name without its prefix. Sums, means, powers and the like match neither.
_NUMPY_OPERANDS = "add|subtract|multiply|true_divide|mod|m(ax|in)imum|copysign|(not_)?equal|(greater|less)(_equal)?"
_NUMPY_ALIKE_INPUTS = (
    f"{_NUMPY_OPERANDS}|dot|matmul|einsum|tensordot(_int_axes)?|concatenate|([dhv]|column_)?stack|where"
)
_NUMPY_ANY_TYPE = "|".join(
    [
        "relu|sigmoid|tanh|sin|cos|arctan|arcsinh|arccosh|sqrt|cbrt|absolute|sign|negative|floor|ceil|trunc|fix|rint",
        "around|degrees|radians|clip|nan_to_num|a?max|a?min|arg(max|min|sort)|sort|unique|all|any|nonzero",
        "logical_not|is(nan|finite|(pos|neg)?inf)|constraint_check|share_memory",
        f"({_NUMPY_OPERANDS}|rsubtract|rmod|rcopysign)_scalar|where_([lr]scalar|scalar2)",
        "reshape|transpose|squeeze|expand_dims|moveaxis|swapaxes|flip|roll|rot90|tile|repeat|resize|pad|copy|broadcast_to",
        "atleast_.d|[dhv]?split|diag(flat|onal)?|tri[lu]|take|slice|delete|insert_.*|boolean_mask.*|.*_like|shuffle",
    ]
)


def _numpy_pattern_of(operator: Operator) -> str | None:
    name = operator.name.split("_", 2)[-1]
    if re.fullmatch(_NUMPY_ALIKE_INPUTS, name):
        return _ALIKE_INPUTS
    return _ANY_TYPE if re.fullmatch(_NUMPY_ANY_TYPE, name) else None


def _pattern_of(operator: Operator) -> str | None:
    if not (operator.declaration.inputs or operator.declaration.variadic):
        return _ANY_TYPE
    if operator.family == "numpy":
        return _numpy_pattern_of(operator)
    return next((each for each in (_PRODUCTS, _ALIKE_INPUTS, _ANY_TYPE) if re.fullmatch(each, operator.name)), None)


_PATTERNS = {spelling: _pattern_of(operator) for spelling, operator in OPERATORS.items() if not operator.internal}


def _spellings(pattern: str | None) -> list[str]:
    return sorted(spelling for spelling, own in _PATTERNS.items() if own == pattern)


def in_16_bits() -> list[str]:
    return _PRODUCTS.split("|")


def in_float32() -> list[str]:
    return _spellings(None)


def in_any_type() -> list[str]:
    return [name for name in _spellings(_ANY_TYPE) if name not in ("Activation", "LeakyReLU")]


def in_widest_type() -> list[str]:
    return _spellings(_ALIKE_INPUTS)


def in_float32_if() -> list[tuple[str, str, list[str]]]:
    """The activations that take an exponential."""
    return [("Activation", "act_type", ["softrelu"]), ("LeakyReLU", "act_type", ["elu", "selu"])]


def loss_heads() -> list[str]:
    return ["SoftmaxOutput", *(f"{kind}RegressionOutput" for kind in ("Linear", "Logistic", "MAE"))]
