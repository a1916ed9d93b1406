"""The names of MXNet's NumPy interface, which ``mx.np``, ``mx.nd.np`` and ``mx.sym.np`` all have as placeholders."""

from __future__ import annotations

from typing import Any

from mxnet._unbuilt import declare, declare_submodule

_FUNCTIONS = """
    abs absolute add all allclose alltrue amax amin any append apply_along_axis apply_over_axes arange arccos
    arccosh arcsin arcsinh arctan arctan2 arctanh argmax argmin argpartition argsort argwhere around array
    array_equal array_equiv array_split atleast_1d atleast_2d atleast_3d average bincount bitwise_and bitwise_not
    bitwise_or bitwise_xor blackman broadcast_arrays broadcast_to cbrt ceil choose clip column_stack compress
    concatenate copy copysign corrcoef correlate cos cosh count_nonzero cov cumsum deg2rad degrees delete diag
    diag_indices_from diagflat diagonal diff digitize divide divmod dot dsplit dstack ediff1d einsum empty
    empty_like equal exp expand_dims expm1 extract eye fabs fix flatnonzero flip fliplr flipud float_power floor
    frexp full full_like genfromtxt greater greater_equal hamming hanning heaviside histogram histogram2d
    histogram_bin_edges histogramdd hsplit hstack hypot i0 identity in1d indices inner insert interp intersect1d
    invert isclose isfinite isin isinf isnan isneginf isposinf ix_ lcm ldexp less less_equal lexsort linspace log
    log10 log1p log2 logical_not logspace matmul max maximum may_share_memory mean meshgrid min min_scalar_type
    minimum mirr mod modf moveaxis msort multiply nan_to_num nanargmax nanargmin nancumprod nancumsum nanmax
    nanmedian nanmin nanpercentile nanprod nanquantile ndim negative nonzero not_equal npv ones ones_like outer
    packbits pad partition percentile piecewise poly polyadd polydiv polyfit polyint polymul polysub polyval
    positive power ppmt prod product promote_types ptp pv quantile rad2deg radians rate ravel real reciprocal
    remainder repeat reshape resize result_type rint roll rollaxis roots rot90 round round_ row_stack searchsorted
    select set_printoptions setdiff1d setxor1d shape shares_memory sign signbit sin sinh size sometrue sort spacing
    split sqrt square squeeze stack std subtract sum swapaxes take take_along_axis tan tanh tensordot tile trace
    transpose trapz tril tril_indices_from trim_zeros triu_indices_from true_divide trunc union1d unique unpackbits
    unravel_index unwrap vander var vdot vsplit vstack where zeros zeros_like
"""
_RANDOM = """
    beta chisquare choice exponential gamma gumbel logistic lognormal multinomial multivariate_normal normal pareto
    power rand randint randn rayleigh shuffle uniform weibull
"""
_LINALG = """
    cholesky cond det eig eigh eigvals eigvalsh inv lstsq matrix_power matrix_rank multi_dot norm pinv qr slogdet
    solve svd tensorinv tensorsolve
"""
_EXTENSION = """
    activation arange_like batch_dot batch_flatten batch_norm cast constraint_check convolution deconvolution
    dropout embedding erf erfinv fully_connected gamma gammaln gather_nd layer_norm leaky_relu log_softmax
    multibox_detection multibox_prior multibox_target nonzero one_hot pick pooling relu reshape reshape_like rnn
    roi_pooling sequence_mask shape_array sigmoid slice smooth_l1 softmax topk
"""
_IMAGE = """
    adjust_lighting crop flip_left_right flip_top_bottom normalize random_brightness random_color_jitter
    random_contrast random_flip_left_right random_flip_top_bottom random_hue random_lighting random_saturation
    resize to_tensor
"""


def declare_numpy(namespace: dict[str, Any], classes: str = "") -> None:
    declare(namespace, classes, _FUNCTIONS)
    declare_submodule(namespace, "random", functions=_RANDOM)
    declare_submodule(namespace, "linalg", functions=_LINALG)
    declare_submodule(namespace, "_internal")


def declare_extension(namespace: dict[str, Any]) -> None:
    declare(namespace, functions=_EXTENSION)
    declare_submodule(namespace, "random", functions="bernoulli normal_n seed uniform_n")
    declare_submodule(namespace, "image", functions=_IMAGE)
