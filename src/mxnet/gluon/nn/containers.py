"""Layers that run other layers, or plain functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, Self

from mxnet import ndarray, symbol
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._frontend.array_classes import call_on_classic, is_numpy
from mxnet.gluon._docs import NAMING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.block.classic_operators import ClassicOperators
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.utils import _indent


class _Chain(Block):
    """A block whose children form a list."""

    def add(self, *blocks: Block) -> None:
        """Append ``blocks``, in order."""
        for block in blocks:
            self.register_child(block)

    def _through_children(self, x: Tensor) -> Tensor:
        for child in self._children.values():
            x = child(x)
        return x

    def _empty_like(self) -> Self:
        return type(self)(prefix=self.prefix)

    def __len__(self) -> int:
        return len(self._children)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._children.values()))

    def __getitem__(self, key: int | slice) -> Any:
        """One child, or for a slice a container that shares those children."""
        children = list(self._children.values())
        if isinstance(key, slice):
            part = self._empty_like()
            part.add(*children[key])
            return part
        try:
            return children[key]
        except IndexError:
            raise IndexError(f"'{self.name}' has {len(children)} layers, so index {key} is out of range.") from None

    def __repr__(self) -> str:
        rows = "\n".join(f"  ({key}): {_indent(repr(child), 2)}" for key, child in self._children.items())
        return f"{type(self).__name__}(\n{rows}\n)"


@fill_doc(naming=NAMING)
class Sequential(_Chain):
    """Runs its children one after another, each on the result of the one before.

    ``add`` appends layers. The container has a length, and can be iterated, indexed and sliced; a slice shares its
    layers.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> net = mx.gluon.nn.Sequential()
    >>> net.add(mx.gluon.nn.Dense(8, "relu"), mx.gluon.nn.Dense(2))
    >>> net.initialize()
    >>> x = mx.nd.ones((4, 3))
    >>> net(x).shape, net[:1](x).shape
    ((4, 2), (4, 8))
    """

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix, params)

    def add(self, *blocks: Block | Callable[[Any], Any]) -> None:
        """Append ``blocks``, in order. A plain function becomes a ``Lambda``."""
        for block in blocks:
            is_function = callable(block) and not isinstance(block, Block | type)
            super().add(Lambda(block, prefix="") if is_function else block)  # type: ignore[arg-type]

    def forward(self, x: Tensor) -> Tensor:
        return self._through_children(x)

    def hybridize(self, active: bool = True, **kwargs: Any) -> None:
        """Compile each child that is a ``HybridBlock``, on its own."""
        if active and len(self) and all(isinstance(child, HybridBlock) for child in self):
            warn(
                f"All children of Sequential '{self.name}' are HybridBlocks, and each is compiled on its own. "
                "A HybridSequential would compile them together, which is faster."
            )
        super().hybridize(active, **kwargs)


@fill_doc(naming=NAMING)
class HybridSequential(_Chain, HybridBlock):
    """A ``Sequential`` of hybrid blocks, which ``hybridize()`` compiles into one graph.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> net = mx.gluon.nn.HybridSequential()
    >>> net.add(mx.gluon.nn.Conv2D(4, 3), mx.gluon.nn.MaxPool2D(), mx.gluon.nn.Dense(10))
    >>> net.initialize()
    >>> net.hybridize()
    >>> net(mx.nd.ones((2, 3, 8, 8))).shape
    (2, 10)
    """

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix, params)

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return self._through_children(x)


def _function_name(layer: Block, function: object, namespaces: tuple[ModuleType, ...]) -> str:
    """The name of a callable, or of an operator that all of ``namespaces`` have."""
    kind = type(layer).__name__
    if isinstance(function, str):
        for namespace in namespaces:
            if not hasattr(namespace, function):
                raise AssertionError(f"{kind}: {namespace.__name__} has no function called {function!r}.")
        return function
    if not callable(function):
        raise ValueError(f"{kind}: function must be a callable or the name of an operator, got {function!r}.")
    return getattr(function, "__name__", type(function).__name__)


class Lambda(Block):
    """A function as a layer without parameters.

    Parameters
    ----------
    function
        A callable on arrays, which gets the layer's inputs, or the name of an operator in ``mx.nd``.
    prefix
        Starts the layer's name. None numbers it by its kind.

    Examples
    --------
    >>> mx.gluon.nn.Lambda(lambda x: x + 1)(mx.nd.array([1, 2])).asnumpy().tolist()
    [2.0, 3.0]
    """

    def __init__(self, function: str | Callable[..., Any], prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._func_name = _function_name(self, function, (ndarray,))
        self._func_impl: Any = getattr(ndarray, function) if isinstance(function, str) else function

    def forward(self, *args: Any) -> Any:
        is_classic = is_numpy(args) and self._func_impl is getattr(ndarray, self._func_name, None)
        return call_on_classic(self._func_impl, *args) if is_classic else self._func_impl(*args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"


class HybridLambda(HybridBlock):
    """A function as a layer that can be hybridized.

    Parameters
    ----------
    function
        A callable ``function(F, x, *args)``, or the name of an operator that both ``mx.nd`` and ``mx.sym`` have.
    prefix
        Starts the layer's name. None numbers it by its kind.

    Examples
    --------
    >>> mx.gluon.nn.HybridLambda(lambda F, x: F.square(x))(mx.nd.array([2, 3])).asnumpy().tolist()
    [4.0, 9.0]
    """

    def __init__(self, function: str | Callable[..., Any], prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._func_name = _function_name(self, function, (ndarray, symbol))
        self._func = function

    def hybrid_forward(self, F: Operators, x: Tensor, *args: Any) -> Tensor:
        if isinstance(self._func, str):
            return getattr(F, self._func)(x, *args)
        return self._func(F._module if isinstance(F, ClassicOperators) else F, x, *args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"
