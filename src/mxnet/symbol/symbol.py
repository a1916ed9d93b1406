"""The Symbol class: some values of a graph."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.graph import serialization
from mxnet._core.graph.ir import Node, Value, auxiliary_states, copy_nodes, nodes_of
from mxnet._core.imperative.python_operators import NUMBERS
from mxnet._core.layers import current_layer
from mxnet._core.ops.tensor.joining import split_attributes
from mxnet._core.registry.operators import NODE_ATTRIBUTES, OPERATORS
from mxnet._frontend import lazy, namespaces
from mxnet.base import NotImplementedForSymbol
from mxnet.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID
from mxnet.symbol import _inference
from mxnet.symbol._binding import Binding
from mxnet.symbol._methods import OperatorMethods
from mxnet.symbol.register import attribute_text, single_value, stored_key, symbol_function


def _binary(with_symbol: str | None, with_number: str) -> Callable[[Symbol, Any], Any]:
    def method(self: Symbol, other: Any) -> Symbol:
        if isinstance(other, Symbol) and with_symbol:
            return _call(with_symbol)(self, other)
        if isinstance(other, NUMBERS):
            return _call(with_number)(self, scalar=other)
        raise TypeError(f"Cannot combine a Symbol with {type(other)}. Use a number or another Symbol.")

    return method


def _needs_values(spelling: str) -> Callable[..., NoReturn]:
    def method(self: Symbol, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedForSymbol(method, spelling)

    method.__doc__ = f"Raises NotImplementedForSymbol for any ``args``: ``{spelling}`` needs an NDArray."
    return method


def _forwarded(operator: str) -> Callable[..., Symbol]:
    def method(self: Symbol, *args: Any, **kwargs: Any) -> Symbol:
        return _call(operator)(self, *args, **kwargs)

    method.__doc__ = f"``mx.sym.{operator}`` of this symbol, with ``args`` and keywords as its further arguments."
    return method


def _listed(text: Mapping[str, str]) -> dict[str, str]:
    return {**text, **{key: text[stored_key(key)] for key in NODE_ATTRIBUTES if stored_key(key) in text}}


class Symbol(Binding, OperatorMethods):
    """One output of a graph of operators, or a group of them. Start from ``mx.sym.var``.

    A Symbol holds no values: ``bind`` or ``eval`` supplies them. Arithmetic between symbols does not broadcast; use
    ``broadcast_add`` and its kin. ``handle`` is the graph's internal list of outputs, which programs do not pass.

    Examples
    --------
    >>> y = 2 * mx.sym.var("x") + 1
    >>> y.eval(x=mx.nd.array([1, 2]))[0].asnumpy().tolist()
    [3.0, 5.0]
    """

    __slots__ = ("_outputs",)
    _is_numpy = False
    __array_priority__ = 1000.0

    def __init__(self, handle: Iterable[Value] | None) -> None:
        self._outputs = list(handle or ())

    def _head(self) -> Node | None:
        """The node that all outputs come from, if there is just one."""
        nodes = {value.node for value in self._outputs}
        return nodes.pop() if len(nodes) == 1 else None

    def _single_head(self, action: str) -> Node:
        head = self._head()
        if head is None:
            raise MXNetError(f"{action} needs a single node, got {self!r}. Pick one output by index.")
        return head

    @property
    def name(self) -> Any:
        """The node's name, or None for a group."""
        head = self._head()
        return head.name if head else None

    def __repr__(self) -> str:
        if self._head():
            return f"<{type(self).__name__} {self.name}>"
        return f"<{type(self).__name__} group [{', '.join(value.node.name for value in self._outputs)}]>"

    def __len__(self) -> int:
        return len(self._outputs)

    def __iter__(self) -> Iterator[Symbol]:
        return (type(self)([value]) for value in self._outputs)

    def __getitem__(self, index: int | str | slice) -> Symbol:
        """An output by position or name, or a group of some."""
        if isinstance(index, slice):
            return type(self)(self._outputs[index])
        if isinstance(index, str):
            matches = [value for value in self._outputs if value.name == index]
            if len(matches) != 1:
                raise ValueError(f"{len(matches)} outputs have the name {index!r}. list_outputs() shows the names.")
            return type(self)(matches)
        if not hasattr(index, "__index__"):
            raise TypeError(
                f"A Symbol's index picks an output, so it must be an int, a name or a slice, got {index!r}."
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"Output {index} is out of range for a Symbol of {len(self)} outputs.")
        return type(self)([self._outputs[index]])

    # Symbols do not broadcast. The spellings decide the automatic names, such as _plus0.
    __add__ = __radd__ = _binary("_Plus", "_PlusScalar")
    __mul__ = __rmul__ = _binary("_Mul", "_MulScalar")
    __sub__, __rsub__ = _binary("_Minus", "_MinusScalar"), _binary(None, "_RMinusScalar")
    __truediv__, __rtruediv__ = _binary("_Div", "_DivScalar"), _binary(None, "_RDivScalar")
    __div__, __rdiv__ = __truediv__, __rtruediv__
    __mod__, __rmod__ = _binary("_Mod", "_ModScalar"), _binary(None, "_RModScalar")
    __pow__, __rpow__ = _binary("_Power", "_PowerScalar"), _binary(None, "_rpower_scalar")
    __eq__, __ne__ = _binary("_equal", "_equal_scalar"), _binary("_not_equal", "_not_equal_scalar")
    __gt__, __ge__ = _binary("_greater", "_greater_scalar"), _binary("_greater_equal", "_greater_equal_scalar")
    __lt__, __le__ = _binary("_lesser", "_lesser_scalar"), _binary("_lesser_equal", "_lesser_equal_scalar")
    __abs__ = _forwarded("abs")

    def __neg__(self) -> Symbol:
        return self * -1.0

    __iadd__, __isub__ = _needs_values("+="), _needs_values("-=")
    __imul__, __itruediv__ = _needs_values("*="), _needs_values("/=")
    __bool__ = _needs_values("bool")
    asnumpy, asscalar = _needs_values("asnumpy"), _needs_values("asscalar")
    wait_to_read, as_in_context = _needs_values("wait_to_read"), _needs_values("as_in_context")
    copy, detach, backward = _needs_values("copy"), _needs_values("detach"), _needs_values("backward")

    astype, reshape = _forwarded("cast"), _forwarded("reshape")
    broadcast_to, broadcast_like = _forwarded("broadcast_to"), _forwarded("broadcast_like")

    # `inplace` exists so that one hybrid_forward serves arrays too. A graph shares memory wherever it can.
    def flatten(self, inplace: bool = False, **kwargs: Any) -> Symbol:
        """Join all axes after the first into one. ``inplace`` is ignored; keywords go to the operator."""
        return _call("flatten")(self, **kwargs)

    def expand_dims(self, axis: int, inplace: bool = False, **kwargs: Any) -> Symbol:
        """Insert an axis of size 1 at ``axis``. ``inplace`` is ignored; keywords go to the operator."""
        return _call("expand_dims")(self, axis=axis, **kwargs)

    def squeeze(self, axis: int | Sequence[int] | None = None, inplace: bool = False, **kwargs: Any) -> Symbol:
        """Drop the axes of size 1 in ``axis``, or all with None. ``inplace`` is ignored."""
        return _call("squeeze")(self, axis=axis, **kwargs)

    def split_v2(self, *args: Any, **kwargs: Any) -> Symbol:
        """``mx.sym.split_v2`` of this symbol, with ``args`` and keywords as its further arguments."""
        return split_v2(self, *args, **kwargs)

    def as_nd_ndarray(self) -> Symbol:
        """This symbol itself, which already has the classic semantics."""
        return self

    def as_np_ndarray(self) -> Any:
        """The same values of the graph, as a symbol for ``mx.sym.np``."""
        from mxnet.symbol.numpy._symbol import _Symbol

        return _Symbol(self._outputs)

    def __copy__(self) -> Symbol:
        copies = copy_nodes(self._outputs)
        return type(self)(copies[value] for value in self._outputs)

    def __deepcopy__(self, memo: Any) -> Symbol:
        return self.__copy__()

    def __getstate__(self) -> dict[str, str]:
        return {"handle": self.tojson(remove_amp_cast=False)}

    def __setstate__(self, state: Mapping[str, str]) -> None:
        self._outputs = serialization.from_json(state["handle"], "The pickled symbol")

    def __call__(self, *args: Symbol, **kwargs: Any) -> Symbol:
        """A copy of the graph, with the given symbols in place of its variables, by position or by name."""
        copy = type(self)(self._outputs)
        copy._compose(*args, **kwargs)
        return copy

    def _compose(self, *args: Symbol, name: str | None = None, **kwargs: Symbol) -> None:
        if args and kwargs:
            raise TypeError("Give the inputs by position or by name, not both.")
        if not all(isinstance(each, Symbol) for each in (*args, *kwargs.values())):
            raise TypeError("A graph's variables can only be replaced by Symbols.")
        variables = self._variables()
        if len(args) > len(variables) or kwargs.keys() - {node.name for node in variables}:
            got = ", ".join(kwargs) or f"{len(args)} inputs"
            raise MXNetError(f"The graph's variables are {', '.join(self.list_inputs())}, got {got}.")
        given = zip(variables, args, strict=False) if args else ((each, kwargs.get(each.name)) for each in variables)
        substitutes = {node: single_value(symbol, node.name) for node, symbol in given if symbol is not None}
        copies = copy_nodes(self._outputs, substitutes)
        was_operator = any(value.node.op for value in self._outputs)
        self._outputs = [copies[value] for value in self._outputs]
        if name and was_operator and (head := self._head()):
            head.name = name

    def _gen_atomic_symbol(self) -> Symbol:
        """This node's operator alone, on new variables, to be called with other inputs."""
        head = self._single_head("Copying an operator")
        inputs = [Value(Node(None, name, {})) for name in head.input_names]
        return type(self)(Node(head.op, head.name, head.text, inputs, attrs=head.attrs).outputs)

    def gradient(self, wrt: Sequence[str]) -> NoReturn:
        """Raises MXNetError for any names ``wrt``. Gradients come from ``bind`` and ``Executor.backward``."""
        raise MXNetError("Symbol.gradient does not exist in MXNet 1.9.1 either. Call bind() and backward().")

    # Structure

    def _variables(self) -> list[Node]:
        return [node for node in nodes_of(self._outputs) if node.op is None]

    def list_inputs(self) -> list[str]:
        """The names of all variables: the arguments and the auxiliary states."""
        return [node.name for node in self._variables()]

    def list_arguments(self) -> list[str]:
        """The names of the data, labels and weights, in the order that ``bind`` and ``infer_shape`` use."""
        states = auxiliary_states(nodes_of(self._outputs))
        return [node.name for node in self._variables() if node not in states]

    def list_auxiliary_states(self) -> list[str]:
        """The names of the variables that operators keep state in, such as BatchNorm's running statistics."""
        states = auxiliary_states(nodes_of(self._outputs))
        return [node.name for node in self._variables() if node in states]

    def list_outputs(self) -> list[str]:
        """The outputs' names in order, such as ``fc_output`` for a layer named ``fc``."""
        return [value.name for value in self._outputs]

    def get_internals(self) -> Symbol:
        """A group of every value in the graph."""
        return type(self)(value for node in nodes_of(self._outputs) for value in node.outputs)

    def get_children(self) -> Symbol | None:
        """A group of the direct inputs, or None for a variable."""
        heads = dict.fromkeys(value.node for value in self._outputs)
        inputs = [value for node in heads for value in node.inputs]
        return type(self)(inputs) if inputs else None

    def debug_str(self) -> str:
        """The graph as text."""
        lines = ["Symbol Outputs:"]
        lines += [f"\toutput[{index}]={value.node.name}({value.slot})" for index, value in enumerate(self._outputs)]
        for node in nodes_of(self._outputs):
            if node.op is None:
                lines.append(f"Variable:{node.name}")
                continue
            lines += ["-" * 20, f"Op:{node.op_name}, Name={node.name}", "Inputs:"]
            for index, (source, slot) in enumerate(node.inputs):
                version = "" if source.op else f" version={int(index in node.states)}"
                lines.append(f"\targ[{index}]={source.name}({slot}){version}")
            if node.text:
                lines += ["Attrs:", *(f"\t{key}={value}" for key, value in sorted(node.text.items()))]
        return "\n".join(lines) + "\n"

    # Attributes

    def attr(self, key: str) -> str | None:
        """The text of the node's attribute ``key``. None if it has none, or for a group of several nodes."""
        head = self._head()
        if head is None:
            return None
        return {"name": head.name, "op_name": head.op_name, **head.text}.get(stored_key(key))

    def list_attr(self, recursive: bool = False) -> dict[str, str]:
        """The attributes of the first output's node. A true ``recursive`` raises: use ``attr_dict``."""
        if recursive:
            raise DeprecationWarning("list_attr(recursive=True) is gone. Use attr_dict().")
        return _listed(self._outputs[0].node.text)

    def attr_dict(self) -> dict[str, dict[str, str]]:
        """The attributes of each node that has some, by the node's name."""
        merged: dict[str, dict[str, str]] = {}
        for node in nodes_of(self._outputs):
            if node.text:
                merged.setdefault(node.name, {}).update(_listed(node.text))
        return merged

    def _set_attr(self, **kwargs: str) -> None:
        if not all(isinstance(value, str) for value in kwargs.values()):
            raise ValueError(f"Attributes must be strings, got {kwargs}.")
        head = self._single_head("Setting an attribute")
        head.name = kwargs.pop("name", head.name)
        head.text.update({stored_key(key): value for key, value in kwargs.items()})
        if head.op is not None:  # other keys are the user's own notes
            declared = head.op.declaration.attributes
            if declared.keys() & kwargs.keys():
                head.attrs = head.op.parse({key: value for key, value in head.text.items() if key in declared})

    # Inference. Each gives lists for the arguments, the outputs and the auxiliary states.

    def infer_shape(self, *args: Any, **kwargs: Any) -> _inference.Inferred:
        """All shapes, from some of the arguments'. Three Nones, with a warning, if they do not all follow.

        Give shapes by name, or as ``args`` in the order of ``list_arguments``. The result is three lists: for the
        arguments, the outputs and the auxiliary states.

        Examples
        --------
        >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=4)
        >>> net.infer_shape(data=(2, 3))
        ([(2, 3), (4, 3), (4,)], [(2, 4)], [])
        """
        return _inference.shapes(self._outputs, args, kwargs, partial=False)

    def infer_shape_partial(self, *args: Any, **kwargs: Any) -> _inference.Inferred:
        """The shapes that follow. An unknown size is 0, and an unknown rank ``()``.

        ``args``, the keywords and the three lists returned are as in ``infer_shape``.
        """
        return _inference.shapes(self._outputs, args, kwargs, partial=True)

    def infer_type(self, *args: Any, **kwargs: Any) -> _inference.Inferred:
        """All types, from some of the arguments'. Three Nones, with a warning, if they do not all follow.

        Give types by name, or as ``args`` in the order of ``list_arguments``. The result is three lists: for the
        arguments, the outputs and the auxiliary states.
        """
        return _inference.types(self._outputs, args, kwargs, partial=False)

    def infer_type_partial(self, *args: Any, **kwargs: Any) -> _inference.Inferred:
        """The types that follow. An unknown one is None.

        ``args``, the keywords and the three lists returned are as in ``infer_type``.
        """
        return _inference.types(self._outputs, args, kwargs, partial=True)

    # Files

    def tojson(self, remove_amp_cast: bool = True) -> str:
        """The text of a ``-symbol.json`` file. ``remove_amp_cast`` leaves out the casts of mixed precision."""
        return serialization.to_json(
            serialization.without_amp_casts(self._outputs) if remove_amp_cast else self._outputs
        )

    def save(self, fname: str | os.PathLike[str], remove_amp_cast: bool = True) -> None:
        """Write ``tojson(remove_amp_cast)`` to the file ``fname``. It holds no parameter values."""
        text = self.tojson(remove_amp_cast)
        with atomic_write(fname) as file:
            file.write(text.encode())


make_function = functools.partial(symbol_function, Symbol)


@functools.cache
def _call(name: str) -> Callable[..., Symbol]:
    return make_function(name, OPERATORS[name])


for _name, _operator in namespaces.methods():
    setattr(OperatorMethods, _name, make_function(_name, _operator))


def var(
    name: str,
    attr: Mapping[str, str] | None = None,
    shape: Sequence[int] | None = None,
    lr_mult: float | None = None,
    wd_mult: float | None = None,
    dtype: Any = None,
    init: Any = None,
    stype: str | None = None,
    **kwargs: Any,
) -> Symbol:
    """A named input of a graph.

    Parameters
    ----------
    name
        The key under which its array is bound and saved.
    attr
        A dict of strings to attach.
    shape, dtype
        What inference starts from. None leaves it to be inferred.
    lr_mult, wd_mult
        Factors on the optimizer's learning rate and weight decay for this variable.
    init
        An Initializer, or its name, to use in place of the module's.
    stype
        'default', 'row_sparse' or 'csr': how ``simple_bind`` and ``Module`` store the variable's array.
    **kwargs
        Further attributes, whose names need two underscores on each side.

    Examples
    --------
    >>> x = mx.sym.var("x", shape=(2, 3))
    >>> mx.sym.transpose(x).infer_shape()[1]
    [(3, 2)]
    """
    if not isinstance(name, str):
        raise TypeError(f"A variable's name must be a string, got {type(name).__name__}.")
    if plain := [key for key in kwargs if not (key.startswith("__") and key.endswith("__"))]:
        raise ValueError(f"A variable's own attributes are spelled like __{plain[0]}__, got {plain[0]}.")
    if not all(isinstance(value, str) for value in (attr or {}).values()):
        raise ValueError(f"Attributes must be strings, got {attr}.")
    declared = {
        "__shape__": shape,
        "__lr_mult__": lr_mult,
        "__wd_mult__": wd_mult,
        "__dtype__": None if dtype is None else dtypes.CODES[dtypes.to_torch(dtype)],
        "__init__": init if init is None or isinstance(init, str) else init.dumps(),
        "__storage_type__": None if stype is None else _STORAGE_TYPE_STR_TO_ID[stype],
    }
    attrs = {**(attr or {}), **{key: value for key, value in declared.items() if value is not None}, **kwargs}
    return Symbol(Node(None, name, attribute_text(attrs), layer=current_layer()).outputs)


Variable = var


def Group(symbols: Iterable[Symbol], create_fn: Callable[..., Symbol] = Symbol) -> Symbol:
    """One Symbol with the outputs of all ``symbols``, in order. ``create_fn`` is the class of the result."""
    members = list(symbols)
    if not members or not all(isinstance(symbol, Symbol) for symbol in members):
        raise TypeError(f"Group needs one Symbol or more, got {[type(each).__name__ for each in members]}.")
    return create_fn([value for symbol in members for value in symbol._outputs])


def load_json(json_str: str) -> Symbol:
    """A graph from ``json_str``, the text that ``Symbol.tojson`` gives."""
    if not isinstance(json_str, str):
        raise TypeError(f"load_json needs a string, got {type(json_str).__name__}.")
    return Symbol(serialization.from_json(json_str, "The text"))


def load(fname: str | os.PathLike[str]) -> Symbol:
    """A graph from the ``-symbol.json`` file at the path ``fname``."""
    return Symbol(serialization.from_file(os.fspath(fname)))


def split_v2(
    ary: Symbol, indices_or_sections: int | tuple[int, ...], axis: int = 0, squeeze_axis: bool = False
) -> Symbol:
    """Cut an array into parts, which are the outputs of the result.

    Parameters
    ----------
    ary
        What to cut.
    indices_or_sections
        A number of equal parts, or a tuple of the positions to cut at.
    axis
        The axis to cut along.
    squeeze_axis
        Whether to drop that axis, in which each part must then have size 1.
    """
    return _call("_split_v2")(ary, axis=axis, squeeze_axis=squeeze_axis, **split_attributes(indices_or_sections))


globals()["__getattr__"] = lazy.from_package(
    __name__, "arange eye full histogram hypot linspace maximum minimum ones pow power zeros"
)
