"""A trainable array, with one copy and one gradient per context."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple, NoReturn

import numpy as np

from mxnet import autograd, initializer, ndarray, symbol
from mxnet._core import dtypes
from mxnet._core.distributed.threads import one_thread_at_a_time
from mxnet._core.errors import MXNetError, warn
from mxnet._core.imperative.sparse_array import SparseArray, zeros_of
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE
from mxnet._core.modes import thread
from mxnet._frontend.array_classes import as_classic
from mxnet.context import Context, cpu, current_context
from mxnet.gluon.parameter import shapes, sparse
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

Contexts = Context | Iterable[Context] | None

DEFAULT_INITIALIZER = initializer.Uniform()
_GRAD_REQS = ("write", "add", "null")
_STORAGE_TYPES = (DENSE, ROW_SPARSE, CSR)


class DeferredInitializationError(MXNetError):
    """A parameter was read while it still waits for the first input to tell its shape."""


class PendingInit(NamedTuple):
    """What ``initialize`` was asked for, kept until the shape is known."""

    init: Any
    contexts: list[Context]
    default_init: Any
    data: NDArray | None  # given by set_data in the meantime


def context_list(ctx: Context | Iterable[Context]) -> list[Context]:
    contexts = list(ctx) if isinstance(ctx, Iterable) else [ctx]
    if not contexts or not all(isinstance(context, Context) for context in contexts):
        raise TypeError(f"ctx must be a context such as mx.cpu(), or a non-empty list of them, but is {ctx!r}.")
    return contexts


class Parameter:
    """A weight or a state of a block.

    It holds no memory until ``initialize`` or a loader has run. After that it has a copy on each of its contexts, and
    a gradient beside each copy unless ``grad_req`` is ``'null'``. They are ``mx.np`` arrays if it is initialized in
    NumPy mode.

    Parameters
    ----------
    name : str
        Unique within a network. It names the variable in graphs and the array in exported files.
    grad_req : {'write', 'add', 'null'}
        Whether ``backward`` replaces the gradient, adds to it (clear it with ``zero_grad``) or computes none.
    shape : int or tuple of int, optional
        0 marks a length that is inferred from the first input. Under NumPy's shapes -1 does too, and ``()`` is a
        scalar.
    dtype : str or numpy.dtype
        The type of the values and of their gradients.
    lr_mult, wd_mult : float
        Factors on the optimizer's learning rate and weight decay.
    init : Initializer or str, optional
        Takes precedence over the initializer given to the whole network.
    allow_deferred_init : bool
        Whether ``initialize`` may wait for an incomplete shape.
    differentiable : bool
        If false, ``grad_req`` stays ``'null'`` whatever it is set to.
    stype : {'default', 'row_sparse', 'csr'}
        The storage type of the values. A row-sparse parameter is read with ``row_sparse_data`` instead of ``data``.
        Its values stay on the first context, and the others get only the rows that they ask for.
    grad_stype : {'default', 'row_sparse', 'csr'}
        The storage type of the gradients. With ``'row_sparse'``, SGD and Adam change only the rows that a batch uses.
        The gradient of an ``mx.np`` array is always dense.

    Examples
    --------
    >>> weight = mx.gluon.Parameter("weight", shape=(2,), init="ones")
    >>> weight.initialize()
    >>> with mx.autograd.record():
    ...     loss = (3 * weight.data()).sum()
    >>> loss.backward()
    >>> weight.grad().asnumpy().tolist()
    [3.0, 3.0]
    """

    _is_numpy_valued = False  # fixed by initializing, since another thread or scope may make the arrays later

    def __init__(
        self,
        name: str,
        grad_req: str = "write",
        shape: int | Sequence[int] | None = None,
        dtype: Any = np.float32,
        lr_mult: float = 1.0,
        wd_mult: float = 1.0,
        init: Any = None,
        allow_deferred_init: bool = False,
        differentiable: bool = True,
        stype: str = "default",
        grad_stype: str = "default",
    ) -> None:
        for argument, value in (("stype", stype), ("grad_stype", grad_stype)):
            if value not in _STORAGE_TYPES:
                raise AssertionError(f"Parameter '{name}': {argument} is {value!r}; choose from {_STORAGE_TYPES}.")
        self.name = name
        self.init = init
        self.lr_mult, self.wd_mult = lr_mult, wd_mult
        self._shape: Any = (int(shape),) if isinstance(shape, Integral) else shape
        self._dtype = dtype
        self._stype, self._grad_stype = stype, grad_stype
        self._allow_deferred_init = allow_deferred_init
        self._differentiable = differentiable
        # Clients read and assign these fields, so nothing derived from them is cached.
        self._data: list[NDArray] | None = None
        self._grad: list[NDArray] | None = None
        self._ctx_list: Any = None
        self._ctx_map: Any = None
        self._deferred_init: Any = ()
        self._trainer_ref: weakref.ref[Any] | None = None
        self._var: Symbol | None = None
        self._grad_req = "null"
        self.grad_req = grad_req

    def __repr__(self) -> str:
        return f"Parameter {self.name} (shape={self.shape}, dtype={self.dtype})"

    def __getstate__(self) -> dict[str, Any]:
        # A copy is not trained by the original's Trainer.
        return {**vars(self), "_trainer_ref": None, "_var": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _trainer_ref=None)
        vars(self).pop("_trainer", None)  # its name in older pickles
        if self._data is not None and self._grad is not None:
            autograd.mark_variables(self._data, self._grad, self.grad_req)

    # Attributes

    @property
    def grad_req(self) -> str:
        """What ``backward`` does with the gradient. A change gives new, zeroed gradients."""
        return self._grad_req

    @grad_req.setter
    def grad_req(self, req: str) -> None:
        if req not in _GRAD_REQS:
            raise AssertionError(f"Parameter '{self.name}': grad_req is {req!r}; choose from {_GRAD_REQS}.")
        wanted = req if self._differentiable else "null"
        if wanted != self._grad_req:
            self._grad_req = wanted
            if wanted == "null" and self._data is not None:
                self._data = [array.detach() for array in self._data]
            self._init_grad()

    @property
    def dtype(self) -> Any:
        """The type of the elements. Assigning to it casts."""
        return self._dtype

    @dtype.setter
    def dtype(self, dtype: Any) -> None:
        self.cast(dtype)

    @property
    def shape(self) -> Any:
        """The shape, with 0 (under NumPy's shapes, -1) for each unknown length. Assigning can only fill those in."""
        return shapes.spelled(self._shape)

    @shape.setter
    def shape(self, new_shape: Any) -> None:
        new_shape = (int(new_shape),) if isinstance(new_shape, Integral) else new_shape
        if not shapes.refines(new_shape, self._shape):
            raise AssertionError(
                f"Parameter '{self.name}' has shape {self.shape}, which is incompatible with {new_shape}. "
                "Only unknown lengths can change."
            )
        self._shape = new_shape

    def var(self) -> Symbol:
        """The variable that stands for this parameter in graphs."""
        if self._var is None:
            self._var = symbol.var(
                self.name,
                shape=self.shape,
                dtype=self.dtype,
                lr_mult=self.lr_mult,
                wd_mult=self.wd_mult,
                init=self._init_in_graphs(),
                stype=self._stype,
            )
        return self._in_own_class(self._var)

    def _holds_numpy(self) -> bool:
        return self._is_numpy_valued or (self._data is None and thread.modes.numpy_arrays)

    def _in_own_class(self, value: Any) -> Any:
        return value.as_np_ndarray() if self._holds_numpy() else value.as_nd_ndarray()

    def _init_in_graphs(self) -> Any:
        return self.init

    @property
    def _trainer(self) -> Any:
        return None if self._trainer_ref is None else self._trainer_ref()

    def _set_trainer(self, trainer: Any) -> None:
        if self._stype != DENSE and trainer is not None and self._trainer not in (None, trainer):
            raise RuntimeError(
                f"Parameter '{self.name}' is {self._stype}, so it can have only one Trainer, and it has one already. "
                "Delete that one first."
            )
        # Weak, since the Trainer holds its parameters.
        self._trainer_ref = None if trainer is None else weakref.ref(trainer)

    # Reading

    def data(self, ctx: Context | None = None) -> NDArray:
        """The copy on ``ctx``. Without one: the only copy, or else the one on the current context."""
        if self._stype != DENSE:
            self._refuse_dense_reading("data()", "row_sparse_data(row_id)")
        arrays = self._data
        if arrays is not None and len(arrays) == 1 and (ctx is None or ctx is self._ctx_list[0]):
            return arrays[0]
        return self._check_and_get(arrays, ctx)

    def list_data(self) -> list[NDArray]:
        """All copies, in the order of ``list_ctx``."""
        if self._stype != DENSE:
            self._refuse_dense_reading("list_data()", "list_row_sparse_data(row_id)")
        return self._copies()

    def _copies(self) -> list[NDArray]:
        """``list_data`` for any storage type. Of a sparse parameter, only the first holds the values."""
        return self._check_and_get(self._data, list)

    def _refuse_dense_reading(self, method: str, instead: str) -> NoReturn:
        raise RuntimeError(
            f"Parameter '{self.name}' is {self._stype}, so {method} and a HybridBlock cannot read it. Call {instead} "
            "in the forward() of a Block, or keep stype='default' and set only grad_stype."
        )

    def grad(self, ctx: Context | None = None) -> NDArray:
        """The gradient of the copy that ``data(ctx)`` returns."""
        return self._check_and_get(self._gradients(), ctx)

    def list_grad(self) -> list[NDArray]:
        """All gradients, in the order of ``list_ctx``."""
        return self._check_and_get(self._gradients(), list)

    def list_ctx(self) -> list[Context]:
        """The contexts that hold a copy, or that will once the shape is known."""
        if self._data is not None:
            return self._ctx_list
        if not self._deferred_init:
            self._raise_uninitialized()
        return self._deferred_init[1]

    def row_sparse_data(self, row_id: NDArray) -> NDArray:
        """A row-sparse copy of the rows ``row_id``, on the context of that array. Gradients reach the parameter.

        The ids may have any shape, and may repeat. The parameter must be row-sparse and have a ``Trainer``.

        Examples
        --------
        >>> table = mx.gluon.Parameter("table", shape=(1000, 2), init="ones", stype="row_sparse")
        >>> table.initialize()
        >>> trainer = mx.gluon.Trainer([table], "sgd")
        >>> table.row_sparse_data(mx.nd.array([7, 3, 7])).indices.asnumpy().tolist()
        [3, 7]
        """
        self._prepare_rows(row_id, "data()")
        return sparse.rows_for(self._check_and_get(self._data, row_id.context), self._copies()[0], row_id, self.name)

    def list_row_sparse_data(self, row_id: NDArray) -> list[NDArray]:
        """``row_sparse_data`` of the rows ``row_id`` on each context, in the order of ``list_ctx``."""
        self._prepare_rows(row_id, "list_data()")
        copies = self._copies()
        return [sparse.rows_for(copy, copies[0], row_id, self.name) for copy in copies]

    def _prepare_rows(self, row_id: NDArray, instead: str) -> None:
        if self._stype != ROW_SPARSE:
            raise RuntimeError(
                f"Parameter '{self.name}' has no row-sparse form, since its stype is {self._stype!r}. Use {instead}."
            )
        if not isinstance(row_id, NDArray):
            raise TypeError(f"Parameter '{self.name}': row_id must be an NDArray, got {type(row_id).__name__}.")
        if (trainer := self._trainer) is None:
            raise RuntimeError(
                f"Parameter '{self.name}' is row_sparse, so it needs a Trainer before it is read, in prediction too. "
                "Make one, and keep it in a variable."
            )
        trainer._prepare()

    def _gradients(self) -> list[NDArray] | None:
        if self._grad is None and self._data is not None:
            raise RuntimeError(f"Parameter '{self.name}' has no gradient, because its grad_req is 'null'.")
        return self._grad

    def _check_and_get(self, arr_list: list[NDArray] | None, ctx: Any) -> Any:
        """The member of ``arr_list`` that belongs to ``ctx``, or all of them if ``ctx`` is the type ``list``."""
        if arr_list is None:
            self._raise_uninitialized()
        if ctx is list:
            return arr_list
        if ctx is None and len(arr_list) == 1:
            return arr_list[0]
        ctx = ctx or current_context()
        try:
            return arr_list[self._ctx_map[ctx.device_typeid % 2][ctx.device_id]]
        except (IndexError, TypeError):  # past the end of the table, or a gap in it
            raise RuntimeError(
                f"Parameter '{self.name}' was not initialized on context {ctx}, only on {self._ctx_list}. "
                "Move the input with as_in_context(), or the parameters with collect_params().reset_ctx()."
            ) from None

    def _raise_uninitialized(self) -> NoReturn:
        if self._deferred_init:
            raise DeferredInitializationError(
                f"Parameter '{self.name}' has not been initialized yet: its shape {self.shape} is completed by the "
                "first forward pass. Run a batch through the network, or give the layer in_units or in_channels."
            )
        raise RuntimeError(
            f"Parameter '{self.name}' has not been initialized. Call initialize() or load_parameters() on the "
            "network. Note that block.params leaves out the children's parameters; collect_params() has them all."
        )

    def _holders(self) -> list[NDArray]:
        """The copies that hold the values."""
        return self._copies() if self._stype == DENSE else self._copies()[:1]

    def _reduce(self) -> NDArray:
        """The mean of the copies, as a new array on the CPU."""
        with autograd.pause():
            first, *others = (array.copyto(cpu()) for array in self._holders())
            if not others:
                return first
            # In float64, equal copies keep their exact value, and a sum of float16 or int8 cannot overflow.
            total = sum((other.astype("float64") for other in others), first.astype("float64"))
            return (total / (len(others) + 1)).astype(first.dtype)

    # Initializing

    def initialize(
        self,
        init: Any = None,
        ctx: Contexts = None,
        default_init: Any = DEFAULT_INITIALIZER,
        force_reinit: bool = False,
    ) -> None:
        """Draw a value and put a copy on each context, now or as soon as the shape is known.

        Parameters
        ----------
        init
            An ``Initializer`` or its name. None takes the parameter's own.
        ctx
            A context or a list of them. None is the current context.
        default_init
            Used if ``init`` is None and the parameter has no initializer.
        force_reinit
            Whether to replace a value that it already has. Otherwise it is kept, with a warning.
        """
        if self._data is not None and not force_reinit:
            warn(f"Parameter '{self.name}' is already initialized, so it is left alone. Pass force_reinit=True.")
            return
        contexts = context_list(current_context() if ctx is None else ctx)
        chosen = next((option for option in (init, self.init) if option is not None), default_init)
        pending = PendingInit(chosen, contexts, default_init, None)
        if not thread.modes.numpy_shapes and any(length < 0 for length in self.shape or ()):
            raise AssertionError(f"Parameter '{self.name}' has shape {self.shape}. Write an unknown length as 0.")
        self._is_numpy_valued = thread.modes.numpy_arrays
        if shapes.is_known(self.shape):
            self._carry_out(pending)
        elif self._allow_deferred_init:
            self._data = self._grad = None
            self._deferred_init = pending
        else:
            raise ValueError(
                f"Cannot initialize Parameter '{self.name}': its shape {self.shape} is incomplete. "
                "Give every length, or pass allow_deferred_init=True."
            )

    @one_thread_at_a_time
    def _finish_deferred_init(self) -> None:
        if not self._deferred_init:
            return
        if not shapes.is_known(self.shape):
            raise AssertionError(
                f"Cannot initialize Parameter '{self.name}': its shape {self.shape} is still incomplete. "
                "Give the layer in_units or in_channels."
            )
        self._carry_out(PendingInit(*self._deferred_init))

    def _carry_out(self, pending: PendingInit) -> None:
        with autograd.pause():
            value = self._draw(pending) if pending.data is None else self._in_own_dtype(pending.data)
        self._init_impl(value, pending.contexts)
        self._deferred_init = ()
        self._tell_trainer()

    def _draw(self, pending: PendingInit) -> NDArray:
        # Drawn on the CPU, so that a seed gives the same network on every device.
        value = self._in_own_class(ndarray.zeros(tuple(self.shape), ctx=cpu(), dtype=self.dtype))
        if _chooses_by_name(pending.init):
            pending.init(initializer.InitDesc(self.name), value)
        else:
            driver = pending.init if _chooses_by_name(pending.default_init) else pending.default_init
            initializer.create(driver)(initializer.InitDesc(self.name, {"__init__": pending.init}), value)
        return value

    def _in_own_dtype(self, array: NDArray) -> NDArray:
        return array if self.dtype is None else array.astype(self.dtype, copy=False)

    def _init_impl(self, data: NDArray, ctx_list: Iterable[Context]) -> None:
        self._is_numpy_valued = self._holds_numpy()
        if self._is_numpy_valued and self._stype != DENSE:
            raise ValueError(f"Parameter '{self.name}' is {self._stype}, but mx.np is dense. Use stype='default'.")
        with autograd.pause():
            if self._stype == DENSE:
                data = data._dense()
                copies = [self._in_own_class(data.copyto(ctx)) for ctx in ctx_list]
            else:
                copies = sparse.copies_of(data, self._stype, list(ctx_list))
        self._ctx_list = [array.context for array in copies]
        # Row 0 is for GPUs. Row 1 is for all kinds of CPU memory, so a pinned or shared batch finds cpu(i)'s copy.
        self._ctx_map = [[], []]
        for position, ctx in enumerate(self._ctx_list):
            row = self._ctx_map[ctx.device_typeid % 2]
            row.extend([None] * (ctx.device_id + 1 - len(row)))
            row[ctx.device_id] = position
        self._grad = self._attach_gradients(copies)
        self._data = copies  # last, because another context's thread takes it as the sign that all is ready

    def _init_grad(self) -> None:
        self._grad = self._attach_gradients(self._data)

    def _attach_gradients(self, copies: list[NDArray] | None) -> list[NDArray] | None:
        if copies is None or self.grad_req == "null":
            return None
        stype = DENSE if copies[0]._is_numpy else self._grad_stype
        gradients = [zeros_of(type(each), stype, each.shape, each._stored.dtype, each._ctx) for each in copies]
        autograd.mark_variables(copies, gradients, self.grad_req)
        return gradients

    # Loading

    def _load_obstacle(self, data: NDArray, ctx: Contexts, cast_dtype: bool) -> str | None:
        """Why ``data`` cannot be loaded, if it cannot."""
        if not shapes.refines(data.shape, self.shape):
            return f"Parameter '{self.name}' has shape {self.shape}, incompatible with the saved {data.shape}."
        if not cast_dtype and self.dtype is not None and dtypes.name(self.dtype) != dtypes.name(data.dtype):
            return (
                f"Parameter '{self.name}' has dtype {dtypes.name(self.dtype)}, incompatible with the saved "
                f"{dtypes.name(data.dtype)}. Pass cast_dtype=True to convert."
            )
        if ctx is not None and self._has_contexts() and set(context_list(ctx)) != set(self.list_ctx()):
            return (
                f"Parameter '{self.name}' is initialized on {self.list_ctx()} and cannot be loaded on {ctx}. "
                "Leave out ctx, or call reset_ctx() first."
            )
        return None

    def _has_contexts(self) -> bool:
        return self._data is not None or bool(self._deferred_init)

    def _load_init(self, data: NDArray, ctx: Contexts, cast_dtype: bool = False, dtype_source: str = "current") -> None:
        """Take a saved value, whether or not the parameter is initialized."""
        if cast_dtype and dtype_source not in ("current", "saved"):
            raise AssertionError(f"dtype_source is {dtype_source!r}; choose 'current' or 'saved'.")
        if obstacle := self._load_obstacle(data, ctx, cast_dtype):
            raise AssertionError(obstacle)
        if cast_dtype and dtype_source == "saved" and not same_dtype(self.dtype, data.dtype):
            self.cast(data.dtype)
        if self._data is not None:
            self.set_data(data)
            return
        contexts = self.list_ctx() if self._deferred_init else context_list(cpu() if ctx is None else ctx)
        self.shape = data.shape
        self._carry_out(PendingInit(None, contexts, None, data))

    # Changing

    def set_data(self, data: NDArray | np.ndarray) -> None:
        """Write ``data`` into every copy."""
        if not isinstance(data, NDArray | np.ndarray):
            raise TypeError(f"Parameter '{self.name}': set_data takes an array, but got {type(data).__name__}.")
        if not self._has_contexts():
            raise AssertionError(f"Parameter '{self.name}' has not been initialized. Call initialize() first.")
        self.shape, data = data.shape, as_classic(data)
        if self._data is None:
            with autograd.pause():
                kept = ndarray.array(data, ctx=cpu(), dtype=data.dtype)
            self._deferred_init = PendingInit(*self._deferred_init)._replace(data=kept)
            return
        for array in self._holders():
            array.as_nd_ndarray()[:] = data
        self._tell_trainer()

    def _tell_trainer(self) -> None:
        if (trainer := self._trainer) is not None:
            trainer._notice_value(self)

    def zero_grad(self) -> None:
        """Set the gradients, if there are any, to zero."""
        for gradient in self._grad or ():
            if isinstance(gradient, SparseArray):
                gradient._cell.take_gradient(None, add=False)
            else:
                gradient.as_nd_ndarray()[:] = 0

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move to ``ctx``, a context or a list of them. Each gets the mean of the present copies."""
        contexts = context_list(current_context() if ctx is None else ctx)
        if self._data is not None:
            self._init_impl(self._reduce(), contexts)
        elif self._deferred_init:
            self._deferred_init = PendingInit(*self._deferred_init)._replace(contexts=contexts)
        else:
            raise ValueError(
                f"Cannot move Parameter '{self.name}', which has not been initialized. Use initialize(ctx=...)."
            )

    def cast(self, dtype: Any) -> None:
        """Convert the copies and their gradients to ``dtype``."""
        dtypes.name(dtype)  # refuses an unknown type before anything changes
        self._dtype, self._var = dtype, None
        if self._data is None:
            return
        with autograd.pause():
            self._data = [array.astype(dtype) for array in self._data]
            if self._grad is not None:
                self._grad = [gradient.astype(dtype) for gradient in self._grad]
                autograd.mark_variables(self._data, self._grad, self.grad_req)


def same_dtype(first: Any, second: Any) -> bool:
    """Whether two spellings mean one dtype. ``None`` is no dtype."""
    return first is not None and second is not None and dtypes.name(first) == dtypes.name(second)


def _chooses_by_name(init: Any) -> bool:
    """``Mixed``, ``Load`` and plain functions take a name and an array, but are not ``Initializer`` objects."""
    return callable(init) and not isinstance(init, initializer.Initializer | type)
