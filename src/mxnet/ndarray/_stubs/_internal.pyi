# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

__all__ = ['_Div', '_DivScalar', '_Equal', '_EqualScalar', '_Greater', '_GreaterEqualScalar', '_GreaterScalar', '_Greater_Equal', '_Hypot', '_HypotScalar', '_Lesser', '_LesserEqualScalar', '_LesserScalar', '_Lesser_Equal', '_LogicalAndScalar', '_LogicalOrScalar', '_LogicalXorScalar', '_Logical_And', '_Logical_Or', '_Logical_Xor', '_Maximum', '_MaximumScalar', '_Minimum', '_MinimumScalar', '_Minus', '_MinusScalar', '_Mod', '_ModScalar', '_Mul', '_MulScalar', '_NotEqualScalar', '_Not_Equal', '_Plus', '_PlusScalar', '_Power', '_PowerScalar', '_RDivScalar', '_RMinusScalar', '_RModScalar', '_RPowerScalar', '_adamw_update', '_add', '_arange', '_backward_gather_nd', '_cond', '_copy', '_copyto', '_crop_assign', '_crop_assign_scalar', '_div', '_div_scalar', '_equal', '_equal_scalar', '_eye', '_foreach', '_full', '_grad_add', '_greater', '_greater_equal', '_greater_equal_scalar', '_greater_scalar', '_histogram', '_hypot', '_hypot_scalar', '_identity_with_attr_like_rhs', '_lesser', '_lesser_equal', '_lesser_equal_scalar', '_lesser_scalar', '_linspace', '_logical_and', '_logical_and_scalar', '_logical_or', '_logical_or_scalar', '_logical_xor', '_logical_xor_scalar', '_maximum', '_maximum_scalar', '_minimum', '_minimum_scalar', '_minus', '_minus_scalar', '_mod', '_mod_scalar', '_mp_adamw_update', '_mul', '_mul_scalar', '_multi_adamw_update', '_multi_lamb_update', '_multi_mp_adamw_update', '_multi_mp_lamb_update', '_not_equal', '_not_equal_scalar', '_onehot_encode', '_ones', '_plus', '_plus_scalar', '_power', '_power_scalar', '_random_exponential', '_random_gamma', '_random_generalized_negative_binomial', '_random_negative_binomial', '_random_normal', '_random_pdf_dirichlet', '_random_pdf_exponential', '_random_pdf_gamma', '_random_pdf_generalized_negative_binomial', '_random_pdf_negative_binomial', '_random_pdf_normal', '_random_pdf_poisson', '_random_pdf_uniform', '_random_poisson', '_random_randint', '_random_uniform', '_ravel_multi_index', '_rdiv_scalar', '_rminus_scalar', '_rmod_scalar', '_rnn_param_concat', '_rpower_scalar', '_sample_exponential', '_sample_gamma', '_sample_generalized_negative_binomial', '_sample_multinomial', '_sample_negative_binomial', '_sample_normal', '_sample_poisson', '_sample_uniform', '_sample_unique_zipfian', '_scatter_elemwise_div', '_scatter_minus_scalar', '_scatter_plus_scalar', '_scatter_set_nd', '_sg_mkldnn_conv', '_sg_mkldnn_fully_connected', '_sg_mkldnn_selfatt_qk', '_sg_mkldnn_selfatt_valatt', '_shuffle', '_slice_assign', '_slice_assign_scalar', '_split_v2', '_square_sum', '_sub', '_unravel_index', '_while_loop', '_zeros', '_zeros_without_dtype']

def _Div(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of two arrays of one shape, element by element."""
def _DivScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of an array and a scalar, element by element."""
def _Equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``==``, as 0 or 1, of two arrays of one shape, element by element."""
def _EqualScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``==``, as 0 or 1, of an array and a scalar, element by element."""
def _Greater(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>``, as 0 or 1, of two arrays of one shape, element by element."""
def _GreaterEqualScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>=``, as 0 or 1, of an array and a scalar, element by element."""
def _GreaterScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>``, as 0 or 1, of an array and a scalar, element by element."""
def _Greater_Equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>=``, as 0 or 1, of two arrays of one shape, element by element."""
def _Hypot(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The hypotenuse of two arrays of one shape, element by element."""
def _HypotScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The hypotenuse of an array and a scalar, element by element."""
def _Lesser(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<``, as 0 or 1, of two arrays of one shape, element by element."""
def _LesserEqualScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<=``, as 0 or 1, of an array and a scalar, element by element."""
def _LesserScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<``, as 0 or 1, of an array and a scalar, element by element."""
def _Lesser_Equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<=``, as 0 or 1, of two arrays of one shape, element by element."""
def _LogicalAndScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical and, as 0 or 1, of an array and a scalar, element by element."""
def _LogicalOrScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical or, as 0 or 1, of an array and a scalar, element by element."""
def _LogicalXorScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The exclusive or, as 0 or 1, of an array and a scalar, element by element."""
def _Logical_And(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical and, as 0 or 1, of two arrays of one shape, element by element."""
def _Logical_Or(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical or, as 0 or 1, of two arrays of one shape, element by element."""
def _Logical_Xor(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The exclusive or, as 0 or 1, of two arrays of one shape, element by element."""
def _Maximum(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The larger of two arrays of one shape, element by element."""
def _MaximumScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The larger of an array and a scalar, element by element."""
def _Minimum(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The smaller of two arrays of one shape, element by element."""
def _MinimumScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The smaller of an array and a scalar, element by element."""
def _Minus(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of two arrays of one shape, element by element."""
def _MinusScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of an array and a scalar, element by element."""
def _Mod(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of two arrays of one shape, element by element."""
def _ModScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of an array and a scalar, element by element."""
def _Mul(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The product of two arrays of one shape, element by element."""
def _MulScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The product of an array and a scalar, element by element."""
def _NotEqualScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``!=``, as 0 or 1, of an array and a scalar, element by element."""
def _Not_Equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``!=``, as 0 or 1, of two arrays of one shape, element by element."""
def _Plus(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of two arrays of one shape, element by element."""
def _PlusScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of an array and a scalar, element by element."""
def _Power(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of two arrays of one shape, element by element."""
def _PowerScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of an array and a scalar, element by element."""
def _RDivScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of a scalar and an array, element by element."""
def _RMinusScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of a scalar and an array, element by element."""
def _RModScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of a scalar and an array, element by element."""
def _RPowerScalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of a scalar and an array, element by element."""
def _adamw_update(weight: NDArray | None = None, grad: NDArray | None = None, mean: NDArray | None = None, var: NDArray | None = None, rescale_grad: NDArray | None = None, lr: float = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wd: float = ..., eta: float = ..., clip_gradient: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``weight - eta * (lr * mean / (sqrt(var) + epsilon) + wd * weight)``: Adam with the decay outside its means."""
def _add(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of two arrays of one shape, element by element."""
def _arange(start: float = ..., stop: float | None = ..., step: float = ..., repeat: int = 1, infer_range: bool = False, ctx: Any = ..., dtype: Any = ..., shape: int | Sequence[int] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Evenly spaced values from ``start`` to before ``stop``, each ``repeat`` times."""
def _backward_gather_nd(data: NDArray | None = None, indices: NDArray | None = None, shape: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Zeros of ``shape``, with ``data`` at ``indices``. The values for one place are summed."""
def _cond(*data: NDArray, num_args: int = ..., num_outputs: int = ..., cond_input_locs: int | Sequence[int] = ..., then_input_locs: int | Sequence[int] = ..., else_input_locs: int | Sequence[int] = ..., subgraphs: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Runs one of two branches, by a condition."""
def _copy(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of the array."""
def _copyto(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of the array."""
def _crop_assign(lhs: NDArray | None = None, rhs: NDArray | None = None, begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``lhs`` with ``rhs`` in place of a slice."""
def _crop_assign_scalar(data: NDArray | None = None, scalar: float = ..., begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``data`` with a slice set to ``scalar``."""
def _div(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of two arrays of one shape, element by element."""
def _div_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of an array and a scalar, element by element."""
def _equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``==``, as 0 or 1, of two arrays of one shape, element by element."""
def _equal_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``==``, as 0 or 1, of an array and a scalar, element by element."""
def _eye(N: int = ..., M: int = 0, k: int = 0, ctx: Any = ..., dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """An N by M matrix (square if M is 0) with ones on the diagonal ``k`` places above the main one."""
def _foreach(*data: NDArray, num_args: int = ..., num_outputs: int = ..., num_out_data: int = ..., in_state_locs: int | Sequence[int] = ..., in_data_locs: int | Sequence[int] = ..., remain_locs: int | Sequence[int] = ..., subgraphs: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Runs a body on each item of the data's first axis. Gives stacked outputs and final states."""
def _full(shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any = ..., value: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """An array filled with ``value``."""
def _grad_add(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of two arrays of one shape, element by element."""
def _greater(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>``, as 0 or 1, of two arrays of one shape, element by element."""
def _greater_equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>=``, as 0 or 1, of two arrays of one shape, element by element."""
def _greater_equal_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>=``, as 0 or 1, of an array and a scalar, element by element."""
def _greater_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``>``, as 0 or 1, of an array and a scalar, element by element."""
def _histogram(data: NDArray | None = None, bins: NDArray | None = None, bin_cnt: int | None = ..., range: float | Sequence[float] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """The counts and the edges of ``bin_cnt`` equal bins over ``range``, or of the bins with the given edges."""
def _hypot(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The hypotenuse of two arrays of one shape, element by element."""
def _hypot_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The hypotenuse of an array and a scalar, element by element."""
def _identity_with_attr_like_rhs(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``lhs``. It tells inference that ``lhs`` has the shape and type of ``rhs``."""
def _lesser(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<``, as 0 or 1, of two arrays of one shape, element by element."""
def _lesser_equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<=``, as 0 or 1, of two arrays of one shape, element by element."""
def _lesser_equal_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<=``, as 0 or 1, of an array and a scalar, element by element."""
def _lesser_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``<``, as 0 or 1, of an array and a scalar, element by element."""
def _linspace(start: float = ..., stop: float = ..., num: int = ..., endpoint: bool = True, ctx: Any = ..., dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``num`` evenly spaced values from ``start`` to ``stop``, which is included if ``endpoint``."""
def _logical_and(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical and, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_and_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical and, as 0 or 1, of an array and a scalar, element by element."""
def _logical_or(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical or, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_or_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The logical or, as 0 or 1, of an array and a scalar, element by element."""
def _logical_xor(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The exclusive or, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_xor_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The exclusive or, as 0 or 1, of an array and a scalar, element by element."""
def _maximum(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The larger of two arrays of one shape, element by element."""
def _maximum_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The larger of an array and a scalar, element by element."""
def _minimum(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The smaller of two arrays of one shape, element by element."""
def _minimum_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The smaller of an array and a scalar, element by element."""
def _minus(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of two arrays of one shape, element by element."""
def _minus_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of an array and a scalar, element by element."""
def _mod(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of two arrays of one shape, element by element."""
def _mod_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of an array and a scalar, element by element."""
def _mp_adamw_update(weight: NDArray | None = None, grad: NDArray | None = None, mean: NDArray | None = None, var: NDArray | None = None, weight32: NDArray | None = None, rescale_grad: NDArray | None = None, lr: float = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wd: float = ..., eta: float = ..., clip_gradient: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``_adamw_update`` on the float32 copy of a weight."""
def _mul(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The product of two arrays of one shape, element by element."""
def _mul_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The product of an array and a scalar, element by element."""
def _multi_adamw_update(*data: NDArray, lrs: float | Sequence[float] = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wds: float | Sequence[float] = ..., etas: float | Sequence[float] = ..., clip_gradient: float = ..., num_weights: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``_adamw_update`` for each weight. The last input is the gradients' scale."""
def _multi_lamb_update(*data: NDArray, learning_rates: float | Sequence[float] = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wds: float | Sequence[float] = ..., rescale_grad: float = ..., lower_bound: float = ..., upper_bound: float = ..., clip_gradient: float = ..., bias_correction: bool = True, step_count: int | Sequence[int] = ..., num_tensors: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Both phases of LAMB for each weight."""
def _multi_mp_adamw_update(*data: NDArray, lrs: float | Sequence[float] = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wds: float | Sequence[float] = ..., etas: float | Sequence[float] = ..., clip_gradient: float = ..., num_weights: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``_adamw_update`` for each weight. The last input is the gradients' scale."""
def _multi_mp_lamb_update(*data: NDArray, learning_rates: float | Sequence[float] = ..., beta1: float = ..., beta2: float = ..., epsilon: float = ..., wds: float | Sequence[float] = ..., rescale_grad: float = ..., lower_bound: float = ..., upper_bound: float = ..., clip_gradient: float = ..., bias_correction: bool = True, step_count: int | Sequence[int] = ..., num_tensors: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Both phases of LAMB for each weight."""
def _not_equal(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``!=``, as 0 or 1, of two arrays of one shape, element by element."""
def _not_equal_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The comparison ``!=``, as 0 or 1, of an array and a scalar, element by element."""
def _onehot_encode(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """One-hot rows for the indices ``lhs``, in the shape and type of the matrix ``rhs``."""
def _ones(shape: int | Sequence[int] = ..., ctx: Any = ..., dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """An array of ones."""
def _plus(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of two arrays of one shape, element by element."""
def _plus_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of an array and a scalar, element by element."""
def _power(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of two arrays of one shape, element by element."""
def _power_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of an array and a scalar, element by element."""
def _random_exponential(lam: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Exponential draws with rate ``lam``."""
def _random_gamma(alpha: float = ..., beta: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Gamma draws with shape ``alpha`` and scale ``beta``."""
def _random_generalized_negative_binomial(mu: float = ..., alpha: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``."""
def _random_negative_binomial(k: int = 1, p: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts of the failures before ``k`` successes of probability ``p``."""
def _random_normal(loc: float = ..., scale: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Normal draws with mean ``loc`` and standard deviation ``scale``."""
def _random_pdf_dirichlet(sample: NDArray | None = None, alpha: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The Dirichlet density, for ``sample`` of shape (..., points, classes) and ``alpha`` of shape (..., classes)."""
def _random_pdf_exponential(sample: NDArray | None = None, lam: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The exponential density with rate ``lam``."""
def _random_pdf_gamma(sample: NDArray | None = None, alpha: NDArray | None = None, beta: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The gamma density with shape ``alpha`` and rate ``beta``. In the samplers, ``beta`` is the scale."""
def _random_pdf_generalized_negative_binomial(sample: NDArray | None = None, mu: NDArray | None = None, alpha: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The probability of each count, for the negative binomial with mean ``mu`` and variance ``mu + alpha * mu²``."""
def _random_pdf_negative_binomial(sample: NDArray | None = None, k: NDArray | None = None, p: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The probability of each count of failures before ``k`` successes of probability ``p``."""
def _random_pdf_normal(sample: NDArray | None = None, mu: NDArray | None = None, sigma: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The normal density with mean ``mu`` and standard deviation ``sigma``."""
def _random_pdf_poisson(sample: NDArray | None = None, lam: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The probability of each count, for Poisson's distribution with mean ``lam``."""
def _random_pdf_uniform(sample: NDArray | None = None, low: NDArray | None = None, high: NDArray | None = None, is_log: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The uniform density on ``[low, high]``."""
def _random_poisson(lam: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Poisson counts with mean ``lam``."""
def _random_randint(low: int = ..., high: int = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Equally likely integers from ``[low, high)``."""
def _random_uniform(low: float = ..., high: float = ..., shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Uniform draws from ``[low, high)``."""
def _ravel_multi_index(data: NDArray | None = None, shape: int | Sequence[int] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The row-major position, in an array of ``shape``, of each column of coordinates."""
def _rdiv_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The quotient of a scalar and an array, element by element."""
def _rminus_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of a scalar and an array, element by element."""
def _rmod_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The remainder (with the divisor's sign) of a scalar and an array, element by element."""
def _rnn_param_concat(*data: NDArray, num_args: int = ..., dim: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``concat`` for the weights of an RNN: inputs of unknown size share equally what the output leaves."""
def _rpower_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The power of a scalar and an array, element by element."""
def _sample_exponential(lam: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Exponential draws with rate ``lam``: a block of ``shape`` for each element."""
def _sample_gamma(alpha: NDArray | None = None, beta: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Gamma draws with shape ``alpha`` and scale ``beta``: a block of ``shape`` for each element."""
def _sample_generalized_negative_binomial(mu: NDArray | None = None, alpha: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``: a block of ``shape`` for each element."""
def _sample_multinomial(data: NDArray | None = None, shape: int | Sequence[int] = ..., get_prob: bool = False, dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Classes drawn in proportion to the last axis of ``data``: a block of ``shape`` for each distribution."""
def _sample_negative_binomial(k: NDArray | None = None, p: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts of the failures before ``k`` successes of probability ``p``: a block of ``shape`` for each element."""
def _sample_normal(mu: NDArray | None = None, sigma: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Normal draws with mean ``mu`` and standard deviation ``sigma``: a block of ``shape`` for each element."""
def _sample_poisson(lam: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Poisson counts with mean ``lam``: a block of ``shape`` for each element."""
def _sample_uniform(low: NDArray | None = None, high: NDArray | None = None, shape: int | Sequence[int] = ..., dtype: Any | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Uniform draws from ``[low, high)``: a block of ``shape`` for each element."""
def _sample_unique_zipfian(range_max: int = ..., shape: int | Sequence[int] = ..., ctx: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Rows of distinct log-uniform classes from ``[0, range_max)``, and how many draws each row took."""
def _scatter_elemwise_div(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Divides the stored rows of ``lhs`` by those rows of ``rhs``, and leaves the rest zero."""
def _scatter_minus_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Subtracts ``scalar`` from the stored values of ``data``, and leaves the rest zero. ``is_int`` has no effect."""
def _scatter_plus_scalar(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Adds ``scalar`` to the stored values of ``data``, and leaves the rest zero. ``is_int`` has no effect."""
def _scatter_set_nd(lhs: NDArray | None = None, rhs: NDArray | None = None, indices: NDArray | None = None, shape: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``lhs`` with ``rhs`` at ``indices``."""
def _sg_mkldnn_conv(*data: NDArray, subgraphs: Any = ..., quantized: bool = False, enable_float_output: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """A convolution with the BatchNorm, the sum and the activation after it, as the graph inside the node has them."""
def _sg_mkldnn_fully_connected(*data: NDArray, subgraphs: Any = ..., quantized: bool = False, enable_float_output: bool = False, channel_wise_quantize: bool | None = ..., min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """A dense layer with the activation after it, as the graph inside the node has them."""
def _sg_mkldnn_selfatt_qk(queries_keys_values: NDArray | None = None, *ends: NDArray, heads: int = ..., quantized: bool = False, enable_float_output: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., subgraphs: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``interleaved_matmul_selfatt_qk``. If ``quantized``, it takes codes and then their range."""
def _sg_mkldnn_selfatt_valatt(queries_keys_values: NDArray | None = None, attention: NDArray | None = None, *ends: NDArray, heads: int = ..., quantized: bool = False, enable_float_output: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., subgraphs: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``interleaved_matmul_selfatt_valatt``. If ``quantized``, it takes both as codes and then their ranges."""
def _shuffle(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The entries of the first axis, in a random order."""
def _slice_assign(lhs: NDArray | None = None, rhs: NDArray | None = None, begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``lhs`` with ``rhs`` in place of a slice."""
def _slice_assign_scalar(data: NDArray | None = None, scalar: float = ..., begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``data`` with a slice set to ``scalar``."""
def _split_v2(data: NDArray | None = None, indices: int | Sequence[int] = ..., axis: int = 1, squeeze_axis: bool = False, sections: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """The parts along ``axis`` that start at ``indices``, or ``sections`` parts of nearly equal size."""
def _square_sum(data: NDArray | None = None, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The sum of squares along ``axis``. By default, of everything."""
def _sub(lhs: NDArray | None = None, rhs: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The difference of two arrays of one shape, element by element."""
def _unravel_index(data: NDArray | None = None, shape: int | Sequence[int] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The coordinates, along a new first axis, of row-major positions in an array of ``shape``."""
def _while_loop(*data: NDArray, num_args: int = ..., num_outputs: int = ..., num_out_data: int = ..., max_iterations: int = ..., cond_input_locs: int | Sequence[int] = ..., func_input_locs: int | Sequence[int] = ..., func_var_locs: int | Sequence[int] = ..., subgraphs: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Runs a body while a condition holds. Gives stacked outputs, padded with zeros, and final variables."""
def _zeros(shape: int | Sequence[int] = ..., ctx: Any = ..., dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """An array of zeros."""
def _zeros_without_dtype(shape: int | Sequence[int] | None = ..., ctx: Any = ..., dtype: int = -1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Zeros of the type with the code ``dtype``. In a graph, -1 leaves the type to inference."""
