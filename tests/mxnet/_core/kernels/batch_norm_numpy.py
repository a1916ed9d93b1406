"""BatchNorm and its gradients in NumPy's float64: the expected values of the kernels' tests."""

import numpy as np


def expected(x, gamma, beta, mean, var, addend, dy, *, axis, eps, momentum, use_batch, relu, clip=None, is_open=None):
    """``is_open`` says where the ReLU passes gradients, since rounding may decide either way next to zero."""
    over = tuple(other for other in range(x.ndim) if other != axis)

    def spread(values):
        return np.expand_dims(values, over)

    used_mean, used_var = (x.mean(over), x.var(over)) if use_batch else (mean, var)
    gain = spread((1 if gamma is None else gamma) / np.sqrt(used_var + eps))
    unit = (x - spread(used_mean)) / spread(np.sqrt(used_var + eps))
    y = (x - spread(used_mean)) * gain + spread(beta) + (0 if addend is None else addend)
    if relu:
        dy = np.where(y > 0 if is_open is None else is_open, dy, 0)
        y = np.maximum(y, 0)
    if clip:
        dy = np.where((y >= clip[0]) & (y <= clip[1]), dy, 0)
        y = np.clip(y, *clip)
    result = {"y": y, "mean": used_mean, "variance": used_var, "running_mean": mean, "running_var": var}
    result |= {"dx": gain * dy, "dbeta": dy.sum(over)}
    if use_batch:
        result["dx"] = gain * (dy - spread(dy.mean(over)) - unit * spread((dy * unit).mean(over)))
        result["running_mean"] = momentum * mean + (1 - momentum) * used_mean
        result["running_var"] = momentum * var + (1 - momentum) * used_var
    if gamma is not None:
        result["dgamma"] = (dy * unit).sum(over)
    if addend is not None:
        result["daddend"] = dy
    return result
