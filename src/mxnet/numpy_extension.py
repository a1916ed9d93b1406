"""``mx.npx``. Its operators are not built, and what it repeats from the classic interface works."""

from mxnet._unbuilt import declare as _declare
from mxnet._unbuilt import declare_submodule as _declare_submodule
from mxnet._unbuilt.numpy_names import declare_extension as _declare_extension
from mxnet.context import Context, cpu, cpu_pinned, current_context, gpu, gpu_memory_info, num_gpus  # noqa: F401
from mxnet.ndarray import waitall  # noqa: F401
from mxnet.random import seed as _seed
from mxnet.util import get_cuda_compute_capability, is_np_array, is_np_shape, reset_np, set_np  # noqa: F401

_declare_extension(globals())
_declare(globals(), functions="load save")
_declare_submodule(globals(), "utils", functions="load save")
globals()["random"].seed = _seed
