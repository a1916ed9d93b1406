"""Checking that two ways to compute one thing agree."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import autograd
from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet.executor import Executor
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.test_utils._assertions import assert_almost_equal, compare_ndarray_tuple
from mxnet.test_utils._docs import EQUAL_NAN, TOLERANCES
from mxnet.test_utils._tolerances import Tolerance

__all__ = ["check_consistency", "check_gluon_hybridize_consistency", "compare_optimizer"]

_UNIFORM_BOUND = 0.92


def _bind_each(sym: Symbol | Sequence[Symbol], ctx_list: Sequence[Mapping[str, Any]], grad_req: Any) -> list[Executor]:
    symbols = [sym] * len(ctx_list) if isinstance(sym, Symbol) else list(sym)
    if not 1 < len(ctx_list) == len(symbols):
        raise AssertionError(f"Give two settings or more, and a symbol for each: got {len(ctx_list)}, {len(symbols)}.")
    names = [(each.list_arguments(), each.list_outputs()) for each in symbols]
    if any(each != names[0] for each in names):
        raise AssertionError(f"The symbols must have the same arguments and outputs, got {names}.")
    return [each.simple_bind(grad_req=grad_req, **setting) for each, setting in zip(symbols, ctx_list, strict=True)]


@fill_doc(tolerances=TOLERANCES, equal_nan=EQUAL_NAN)
def check_consistency(
    sym: Symbol | Sequence[Symbol],
    ctx_list: Sequence[Mapping[str, Any]],
    scale: float = 1.0,
    grad_req: Any = "write",
    arg_params: dict[str, Any] | None = None,
    aux_params: Mapping[str, Any] | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    raise_on_err: bool = True,
    ground_truth: Mapping[str, Any] | None = None,
    equal_nan: bool = False,
    use_uniform: bool = False,
    rand_type: Any = np.float64,
) -> Mapping[str, Any]:
    """Check that a prediction and a training pass agree across contexts or types, and return the reference.

    Parameters
    ----------
    sym
        A symbol, or one for each setting, with the same arguments and outputs.
    ctx_list
        Two settings or more. Each is a dict of keywords for ``simple_bind``: ``ctx``, shapes and ``type_dict``.
    scale
        The standard deviation of the random arguments.
    grad_req
        As for ``simple_bind``. "null" leaves out the training pass.
    arg_params
        Values of arguments by name. The dict is completed in place with random ones.
    aux_params
        Values of auxiliary states by name. The others are 0.
    {tolerances}
    raise_on_err
        With False, a mismatch is printed to standard error instead of raising AssertionError.
    ground_truth
        The reference: outputs and gradients by name. With None, those of the first setting with the widest output.
    {equal_nan}
    use_uniform
        Draw the arguments uniformly within ``0.92 * scale`` of 0, instead of normally.
    rand_type
        The type that the draws are rounded to, before each setting converts them.
    """
    executors = _bind_each(sym, ctx_list, grad_req)
    values = {} if arg_params is None else arg_params
    for name, argument in executors[0].arg_dict.items():
        if name not in values:
            bound, shape = _UNIFORM_BOUND * scale, argument.shape
            drawn = np.random.uniform(-bound, bound, shape) if use_uniform else np.random.normal(0, scale, shape)
            values[name] = drawn.astype(rand_type)
    for executor in executors:
        for name, argument in executor.arg_dict.items():
            argument[:] = values[name]
        for name, state in executor.aux_dict.items():
            state[:] = (aux_params or {}).get(name, 0)
    by_width = [np.dtype(executor.outputs[0].dtype) for executor in executors]
    widest, narrowest = (executors[by_width.index(pick(by_width))] for pick in (max, min))

    def compare(phase: str, results_of: Callable[[Executor], dict[str, Any]]) -> Mapping[str, Any]:
        reference = results_of(widest) if ground_truth is None else ground_truth
        for position, executor in enumerate(executors):
            for name, result in results_of(executor).items() if ground_truth or executor is not widest else ():
                if result is None or reference[name] is None:
                    continue
                try:
                    assert_almost_equal(result, reference[name], rtol, atol, (name, "reference"), equal_nan)
                except AssertionError as error:
                    message = f"In {phase}, setting {position} differs from the reference at {name}.{error}"
                    if raise_on_err:
                        raise AssertionError(message) from None
                    print(message, file=sys.stderr)
        return reference

    for executor in executors:
        executor.forward(is_train=False)
    reference = compare("prediction", lambda executor: dict(executor.output_dict))
    if grad_req == "null":
        return reference

    for executor in executors:
        executor.forward(is_train=True)
    for executor in executors:
        # Head gradients that every dtype holds exactly.
        pairs = zip(narrowest.outputs, executor.outputs, strict=True)
        executor.backward([nd.array(head, output.context, output.dtype) for head, output in pairs])
    return compare("training", lambda executor: executor.output_dict | executor.grad_dict)


@fill_doc(tolerances=TOLERANCES)
def compare_optimizer(
    opt1: Any,
    opt2: Any,
    shape: Any,
    dtype: Any,
    w_stype: str = "default",
    g_stype: str = "default",
    rtol: Tolerance = 1e-4,
    atol: Tolerance = 1e-5,
    compare_states: bool = True,
    ntensors: int = 1,
) -> None:
    """Check that one step of two optimizers gives the same weights and states, from the same random values.

    Parameters
    ----------
    opt1, opt2
        The optimizers.
    shape
        The weight's shape, or a list of shapes. With a list, ``opt2`` updates all weights in one call, and ``opt1`` one
        at a time.
    dtype
        The type of weights and gradients.
    w_stype, g_stype
        Their storage types.
    {tolerances}
    compare_states
        Compare the states too, before and after the step.
    ntensors
        The number of shapes.
    """
    together = isinstance(shape, list)
    shapes = shape if together else [shape]
    if len(shapes) != ntensors:
        raise AssertionError(f"ntensors={ntensors} needs a list of as many shapes, got {shape}.")
    weights2 = [nd.random.uniform(shape=each, dtype=dtype).tostype(w_stype) for each in shapes]
    grads2 = [nd.random.uniform(shape=each, dtype=dtype).tostype(g_stype) for each in shapes]
    weights1, grads1 = [each.copy() for each in weights2], [each.copy() for each in grads2]
    states1 = [opt1.create_state_multi_precision(index, each) for index, each in enumerate(weights1)]
    states2 = [opt2.create_state_multi_precision(index, each) for index, each in enumerate(weights2)]
    if compare_states:
        compare_ndarray_tuple(states1, states2)

    for index in range(ntensors):
        opt1.update_multi_precision(index, weights1[index], grads1[index], states1[index])
    if together:
        opt2.update_multi_precision(list(range(ntensors)), weights2, grads2, states2)
    else:
        opt2.update_multi_precision(0, weights2[0], grads2[0], states2[0])
    if compare_states:
        compare_ndarray_tuple(states1, states2, rtol, atol)
    compare_ndarray_tuple(weights1, weights2, rtol, atol)


@fill_doc(tolerances=TOLERANCES)
def check_gluon_hybridize_consistency(
    net_builder: Callable[[], Any],
    data_l: Sequence[NDArray],
    numpy_func: Callable[..., Any] | None = None,
    test_grad: bool = True,
    rtol: Tolerance = 1e-4,
    atol: Tolerance = 1e-4,
) -> None:
    """Check that a block gives the same results eager and hybridized, with the same parameters.

    Parameters
    ----------
    net_builder
        A function without arguments that makes the block, which has one output. It is called twice.
    data_l
        The block's inputs, a list of NDArrays.
    numpy_func
        If given, a function of the inputs as NumPy arrays that the output must match too.
    test_grad
        Compare the inputs' gradients too.
    {tolerances}
    """
    eager, hybridized = net_builder(), net_builder()
    hybridized.hybridize()

    def results_of(net: Any) -> list[Any]:
        inputs = [each.copy() for each in data_l]
        for each in inputs:
            each.attach_grad()
        with autograd.record():
            output = net(*inputs)
        if not test_grad:
            return [output]
        output.backward()
        return [output, *(each.grad for each in inputs)]

    eager.initialize()
    expected = results_of(eager)
    hybridized.initialize()
    for source, target in zip(eager.collect_params().values(), hybridized.collect_params().values(), strict=True):
        target.set_data(source.data())
    compare_ndarray_tuple(results_of(hybridized), expected, rtol, atol)
    if numpy_func is not None:
        assert_almost_equal(expected[0], numpy_func(*(each.asnumpy() for each in data_l)), rtol, atol)
