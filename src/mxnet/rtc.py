"""CUDA source compiled at run time. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare

declare(globals(), classes="CudaKernel CudaModule")
