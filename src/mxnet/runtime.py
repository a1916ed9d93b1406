"""What this install can do, under the names of MXNet's build options."""

from __future__ import annotations

import importlib.util
from collections import OrderedDict
from dataclasses import dataclass
from typing import ClassVar

from mxnet._core.kernels.features import engine_features

_NAMES = """CUDA CUDNN NCCL CUDA_RTC TENSORRT CPU_SSE CPU_SSE2 CPU_SSE3 CPU_SSE4_1 CPU_SSE4_2 CPU_SSE4A CPU_AVX CPU_AVX2
OPENMP SSE F16C JEMALLOC BLAS_OPEN BLAS_ATLAS BLAS_MKL BLAS_APPLE LAPACK MKLDNN OPENCV CAFFE PROFILER DIST_KVSTORE CXX14
INT64_TENSOR_SIZE SIGNAL_HANDLER DEBUG TVM_OP"""


@dataclass(frozen=True, repr=False)
class Feature:
    """One of MXNet's build options: its ``name``, and whether it is ``enabled`` in this install."""

    name: str
    enabled: bool

    def __repr__(self) -> str:
        return f"{'✔' if self.enabled else '✖'} {self.name}"


def feature_list() -> list[Feature]:
    """All of MXNet's build options. ``MKLDNN`` is off, since programs take it for MXNet's back end of that name."""
    opencv = importlib.util.find_spec("cv2") is not None
    enabled = {**engine_features(), "OPENCV": opencv, "PROFILER": True, "INT64_TENSOR_SIZE": True}
    return [Feature(name, enabled.get(name, False)) for name in _NAMES.split()]


class Features(OrderedDict[str, Feature]):
    """Each ``Feature`` by its name. There is one instance.

    Examples
    --------
    >>> mx.runtime.Features().is_enabled("int64_tensor_size")
    True
    """

    instance: ClassVar[Features | None] = None

    def __new__(cls) -> Features:
        if cls.instance is None:
            cls.instance = super().__new__(cls)
            cls.instance.update((feature.name, feature) for feature in feature_list())
        return cls.instance

    def __repr__(self) -> str:
        return repr(list(self.values()))

    def is_enabled(self, feature_name: str) -> bool:
        """Whether the feature ``feature_name``, in any case, is on. An unknown name raises RuntimeError."""
        if feature_name.upper() not in self:
            raise RuntimeError(f"There is no feature {feature_name!r}. The features are {', '.join(self)}.")
        return self[feature_name.upper()].enabled
