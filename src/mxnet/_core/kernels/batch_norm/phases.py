"""BatchNorm's two directions, each split at the point where the shards of a batch must compare notes."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core import dtypes, settings
from mxnet._core.kernels import buffers, native
from mxnet._core.kernels.batch_norm.reference import Options


class OnTorch:
    """One shard's part, in tensor arithmetic. Per-channel sums and statistics are two float64 rows."""

    def __init__(self, x: Tensor, options: Options) -> None:
        self._options = options
        self._others = [axis for axis in range(x.ndim) if axis != options.axis]
        self._per_channel = [-1 if axis == options.axis else 1 for axis in range(x.ndim)]
        self._device, self._dtype = x.device, dtypes.accumulator(x.dtype)
        self._home = torch.device("cpu") if x.is_mps else x.device  # Apple's GPUs have no float64

    def _spread(self, values: Tensor) -> Tensor:
        return values.to(self._device, self._dtype).view(self._per_channel)

    def _rows(self, *values: Tensor) -> Tensor:
        return torch.stack(values).to(self._home).double()

    def laid_out(self, x: Tensor) -> Tensor:
        return x

    def moments(self, x: Tensor) -> Tensor:
        if x.numel() == 0:
            return torch.zeros((2, x.shape[self._options.axis]), dtype=torch.float64, device=self._home)
        # Around a first estimate, so that the mean keeps more digits than one float32 holds.
        origin = x.to(self._dtype).mean(self._others)
        variance, offset = torch.var_mean(x - self._spread(origin), self._others, correction=0)
        origin, offset, variance = self._rows(origin, offset, variance)
        return torch.stack([origin + offset, variance])

    def _unit(self, x: Tensor) -> Tensor:
        lost = self._mean - self._mean.to(self._dtype)
        return (x - self._spread(self._mean)).sub_(self._spread(lost)).mul_(self._spread(self._inverse_std))

    def normalize(
        self, x: Tensor, gamma: Tensor | None, beta: Tensor, addend: Tensor | None, moments: Tensor
    ) -> Tensor:
        moments = moments.to(self._home)
        self._mean, self._inverse_std = moments[0], (moments[1] + self._options.eps).rsqrt()
        y = self._unit(x) if gamma is None else self._unit(x).mul_(self._spread(gamma))
        y = y.add_(self._spread(beta))
        y = y if addend is None else y.add_(addend)
        return (y.relu_() if self._options.relu else y).to(x.dtype)

    def _gated(self, y: Tensor | None, dy: Tensor) -> Tensor:
        return dy if y is None else dy.masked_fill(y <= 0, 0)

    def gradient_sums(self, x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor) -> Tensor:
        """dbeta and dgamma. ``y`` is given if there was a ReLU."""
        dy = self._gated(y, dy).to(self._dtype)
        return self._rows(dy.sum(self._others), (dy * self._unit(x)).sum(self._others))

    def gradients(
        self, x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor, means: Tensor, has_addend: bool
    ) -> tuple[Tensor, Tensor | None]:
        """For x and the addend, from the whole batch's ``gradient_sums`` divided by its count."""
        dy = self._gated(y, dy)
        dx = (dy - self._spread(means[0])).sub_(self._unit(x).mul_(self._spread(means[1])))
        dx = dx.mul_(self._spread(self._inverse_std))
        return (dx if gamma is None else dx.mul_(self._spread(gamma))).to(x.dtype), dy if has_addend else None


class OnNative(OnTorch):
    """The same, on the kernel that BatchNorm uses."""

    def laid_out(self, x: Tensor) -> Tensor:
        return x if x.movedim(self._options.axis, -1).is_contiguous() else x.contiguous()

    def _forward(self, statistics: native.module.Statistics, x: Tensor, *given: Tensor | None) -> None:
        (addend, gamma, beta, y), options = given, self._options
        native.module.batch_norm_forward(
            x, addend, gamma, beta, None, None, self._saved, y, options.axis, statistics, options.eps, 0, options.relu
        )

    def _backward(self, x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor, *rest: Tensor | None) -> None:
        (means, dx, daddend, dgamma, dbeta), options = rest, self._options
        native.module.batch_norm_backward(
            x,
            y,
            dy,
            gamma,
            self._saved,
            means,
            dx,
            daddend,
            dgamma,
            dbeta,
            options.axis,
            True,
            options.eps,
            options.relu,
        )

    def moments(self, x: Tensor) -> Tensor:
        self._saved = torch.empty((4, x.shape[self._options.axis]), dtype=torch.float64)
        self._forward(native.module.Statistics.OF_BATCH, x, None, None, None, None)
        return self._saved[:2]

    def normalize(
        self, x: Tensor, gamma: Tensor | None, beta: Tensor, addend: Tensor | None, moments: Tensor
    ) -> Tensor:
        self._saved[:2] = moments
        y = buffers.empty_like(x)
        addend = None if addend is None else buffers.laid_out_like(addend, x)
        self._forward(native.module.Statistics.ALREADY_SAVED, x, addend, gamma, beta, y)
        return y

    def gradient_sums(self, x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor) -> Tensor:
        dbeta, dgamma = sums = torch.empty((2, x.shape[self._options.axis]), dtype=self._dtype)
        self._backward(x, gamma, y, buffers.laid_out_like(dy, x), None, None, None, dgamma, dbeta)
        return sums.double()

    def gradients(
        self, x: Tensor, gamma: Tensor | None, y: Tensor | None, dy: Tensor, means: Tensor, has_addend: bool
    ) -> tuple[Tensor, Tensor | None]:
        dx, daddend = buffers.empty_like(x), buffers.empty_like(x) if has_addend else None
        self._backward(x, gamma, y, buffers.laid_out_like(dy, x), means.cpu(), dx, daddend, None, None)
        return dx, daddend


def phases_for(x: Tensor, options: Options) -> OnTorch:
    is_native = settings.current.kernels == "native" and native.available and x.is_cpu and x.numel() > 0
    return (OnNative if is_native else OnTorch)(x, options)
