"""The operators that the ``_internal`` modules of ``mx.nd.np`` and ``mx.sym.np`` offer, which MXNet calls ``_npi``."""

from __future__ import annotations

from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet._frontend import namespaces  # noqa: F401  (loads the operators)

_ALIASES = {
    "Custom": "Custom",
    "abs": "_npi_absolute",
    "argsort": "argsort",
    "boolean_mask": "_contrib_boolean_mask",
    "cast": "Cast",
    "copyto": "_copyto",
    "gather_nd": "gather_nd",
    "nonzero": "_npx_nonzero",
    "rnn_param_concat": "_rnn_param_concat",
    "scatter_set_nd": "_scatter_set_nd",
    "slice": "slice",
    "slice_assign": "_slice_assign",
    "slice_assign_scalar": "_slice_assign_scalar",
    "sort": "sort",
    "swapaxes": "SwapAxis",
}


def by_name() -> dict[str, Operator]:
    own = {name.removeprefix("_npi_"): name for name in OPERATORS if name.startswith("_npi_")}
    return {name: OPERATORS[spelling] for name, spelling in (_ALIASES | own).items()}
