"""What the installed PyTorch was built with."""

from __future__ import annotations

import platform
import re

import torch


def engine_features() -> dict[str, bool]:
    """Whether it has each of the things that MXNet had a build option for."""
    cuda, distributed = torch.backends.cuda.is_built(), torch.distributed.is_available()
    blas = re.findall(r"BLAS_INFO=(\w+)", torch.__config__.show())
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    avx2 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return {
        # Programs choose `mx.gpu()` by these, and PyTorch's default build has CUDA on machines without a GPU too.
        "CUDA": cuda and torch.cuda.is_available(),
        "CUDNN": cuda and torch.cuda.is_available() and torch.backends.cudnn.is_available(),
        "NCCL": cuda and torch.cuda.is_available() and distributed and torch.distributed.is_nccl_available(),
        **dict.fromkeys(("CPU_SSE", "CPU_SSE2"), x86),
        **dict.fromkeys(("CPU_SSE3", "CPU_SSE4_1", "CPU_SSE4_2", "CPU_AVX", "CPU_AVX2", "F16C"), avx2),
        "OPENMP": torch.backends.openmp.is_available(),
        "BLAS_OPEN": "open" in blas,
        "BLAS_MKL": "mkl" in blas,
        "BLAS_APPLE": "accelerate" in blas,
        "LAPACK": bool(blas),
        "DIST_KVSTORE": distributed,
    }
