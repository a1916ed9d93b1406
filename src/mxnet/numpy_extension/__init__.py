"""``mx.npx``: what ``mx.np`` needs beyond NumPy, such as the operators of neural networks, devices and files."""

from mxnet.context import Context, cpu, cpu_pinned, current_context, gpu, gpu_memory_info, num_gpus
from mxnet.ndarray import waitall
from mxnet.numpy_extension import image, random, utils
from mxnet.numpy_extension._op import *
from mxnet.numpy_extension.random import seed
from mxnet.numpy_extension.utils import load, save
from mxnet.util import get_cuda_compute_capability, is_np_array, is_np_shape, reset_np, set_np
