"""Why each part of MXNet that is not built stays so, and what to use in its place."""

from __future__ import annotations

import re
from typing import NamedTuple


class Gap(NamedTuple):
    """A row of the table in docs/compatibility.md, and the text of its errors."""

    subject: str
    reason: str
    instead: str
    names: str | None = None  # a pattern for the full paths; None where a built function refuses an argument

    @property
    def advice(self) -> str:
        return f"{self.reason} {self.instead}".replace("`", "")


ASYNCHRONOUS_STORES = Gap(
    "The kvstore `dist_async`",
    "Asynchronous updates need the parameter servers of MXNet's C library, and Regluon has no servers.",
    "Use `'dist_sync'`, whose workers sum their gradients in step.",
)
PLUGIN_STORES = Gap(
    "`kvstore.Horovod`, `kvstore.BytePS`, and the kvstores of those names",
    "Their plug-ins are compiled against MXNet's C library.",
    "Use `'dist_sync'`, which also sums gradients without servers.",
    r"\.kvstore\.(Horovod|BytePS)$",
)
SERVER_PROFILES = Gap(
    "`profile_process='server'`, `profiler.set_kvstore_handle`",
    "The parameter servers are part of MXNet's C library, and Regluon has only workers.",
    "Profile the workers.",
)
GRAPH_BACKENDS = Gap(
    "`get_backend_symbol` for TensorRT or a library's back end",
    "These back ends are compiled into MXNet's C library, or against it.",
    "Use `'MKLDNN'` or the symbol as it is, or export the model to ONNX.",
)
GAPS = (
    Gap(
        "`base.check_call`, `get_last_ffi_error`, `c2pyerror`, `c_handle_array`, `MXCallbackList`",
        "They pass handles, callbacks and errors to and from MXNet's C library.",
        "Call the Python API, which raises its own errors. To reach an array's memory, use `to_dlpack_for_write()`.",
        r"\.base\.(check_call|get_last_ffi_error|c2pyerror|c_handle_array|MXCallbackList)$",
    ),
    Gap(
        "`libinfo.find_lib_path`, `find_include_path`, `find_conf_path`",
        "They find the files of MXNet's C library.",
        "To learn what this installation has, use `mx.runtime.Features()` or `regluon doctor`.",
        r"\.libinfo\.find_\w+_path$",
    ),
    Gap(
        "`library.load`",
        "It loads operators that were compiled against MXNet's C library.",
        "Write the operator as an `mx.operator.CustomOp`, which may call C through `ctypes`.",
        r"\.library\.load$",
    ),
    Gap(
        "`rtc.CudaModule`, `CudaKernel`",
        "MXNet's C library compiles and launches these kernels.",
        "Launch the kernel with CuPy or Triton in an `mx.operator.CustomOp`, and share the arrays by DLPack.",
        r"\.rtc\.Cuda(Module|Kernel)$",
    ),
    Gap(
        "`contrib.backward_hawkesll`, `backward_index_copy`, `backward_quadratic`",
        "They are nodes of the C library's backward pass, which 1.9.1 cannot call on arrays either.",
        "Call the operator under `autograd.record()`, and then `backward()`.",
        r"\.backward_(hawkesll|index_copy|quadratic)$",
    ),
    ASYNCHRONOUS_STORES,
    PLUGIN_STORES,
    SERVER_PROFILES,
    GRAPH_BACKENDS,
)


def gap_of(path: str) -> Gap | None:
    return next((gap for gap in GAPS if gap.names and re.search(gap.names, path)), None)


def advice_for(path: str) -> str:
    return gap.advice if (gap := gap_of(path)) else ""
