"""A parameter with a fixed value."""

from __future__ import annotations

from typing import Any

from mxnet import initializer
from mxnet._core.errors import warn
from mxnet.gluon._arrays import new_array
from mxnet.gluon.parameter.variable import Parameter
from mxnet.ndarray import NDArray


class Constant(Parameter):
    """An array that is saved, moved and cast with a block, but never trained.

    ``name`` is unique within a network, as a Parameter's is. ``value`` is an NDArray, whose dtype is kept, or
    anything that ``mx.nd.array`` takes. Like any parameter, it must be initialized before it is read.

    Examples
    --------
    >>> table = mx.gluon.Constant("table", [1, 2])
    >>> table.initialize()
    >>> table.data().asnumpy().tolist()
    [1.0, 2.0]
    """

    def __init__(self, name: str, value: Any) -> None:
        self.value = value if isinstance(value, NDArray) else new_array(value)
        init = initializer.Constant(self.value)
        super().__init__(name, grad_req="null", shape=self.value.shape, dtype=self.value.dtype, init=init)

    def __repr__(self) -> str:
        return f"Constant {self.name} (shape={self.shape}, dtype={self.dtype})"

    @property
    def grad_req(self) -> str:
        """Always ``'null'``."""
        return "null"

    @grad_req.setter
    def grad_req(self, req: str) -> None:
        if req != "null":
            warn(f"Constant '{self.name}' is never trained, so its grad_req stays 'null' instead of {req!r}.")

    def _init_in_graphs(self) -> None:
        """The value belongs in the parameter file; as an attribute it would be written out as JSON text."""
