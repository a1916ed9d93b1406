# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

__all__ = ['AdaptiveAvgPooling2D', 'BatchNormWithReLU', 'BilinearResize2D', 'CTCLoss', 'DeformableConvolution', 'DeformablePSROIPooling', 'ModulatedDeformableConvolution', 'MultiBoxDetection', 'MultiBoxPrior', 'MultiBoxTarget', 'MultiProposal', 'PSROIPooling', 'Proposal', 'ROIAlign', 'RROIAlign', 'SparseEmbedding', 'SyncBatchNorm', 'allclose', 'arange_like', 'backward_gradientmultiplier', 'bipartite_matching', 'boolean_mask', 'box_decode', 'box_encode', 'box_iou', 'box_nms', 'box_non_maximum_suppression', 'count_sketch', 'ctc_loss', 'dequantize', 'dgl_adjacency', 'dgl_csr_neighbor_non_uniform_sample', 'dgl_csr_neighbor_uniform_sample', 'dgl_graph_compact', 'dgl_subgraph', 'div_sqrt_dim', 'edge_id', 'fft', 'getnnz', 'gradientmultiplier', 'group_adagrad_update', 'hawkesll', 'ifft', 'index_array', 'index_copy', 'interleaved_matmul_encdec_qk', 'interleaved_matmul_encdec_valatt', 'interleaved_matmul_selfatt_qk', 'interleaved_matmul_selfatt_valatt', 'mrcnn_mask_target', 'quadratic', 'quantize', 'quantize_v2', 'requantize', 'round_ste', 'sign_ste']

def AdaptiveAvgPooling2D(data: NDArray | None = None, output_size: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Means of NCHW data over a grid of ``output_size`` cells. One number means a square, and none a single cell."""
def BatchNormWithReLU(data: NDArray | None = None, gamma: NDArray | None = None, beta: NDArray | None = None, moving_mean: NDArray | None = None, moving_var: NDArray | None = None, eps: float = ..., momentum: float = ..., fix_gamma: bool = True, use_global_stats: bool = False, output_mean_var: bool = False, axis: int = 1, cudnn_off: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``BatchNorm`` and then a ReLU, in one pass over the data."""
def BilinearResize2D(data: NDArray | None = None, like: NDArray | None = None, height: int = 1, width: int = 1, scale_height: float | None = ..., scale_width: float | None = ..., mode: Literal['size', 'odd_scale', 'like', 'to_even_down', 'to_even_up', 'to_odd_down', 'to_odd_up'] | str = 'size', align_corners: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Resizes NCHW data by bilinear interpolation."""
def CTCLoss(data: NDArray | None = None, label: NDArray | None = None, data_lengths: NDArray | None = None, label_lengths: NDArray | None = None, use_data_lengths: bool = False, use_label_lengths: bool = False, blank_label: Literal['first', 'last'] | str = 'first', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The connectionist temporal classification loss of each sample, from scores of shape ``(steps, batch, classes)``."""
def DeformableConvolution(data: NDArray | None = None, offset: NDArray | None = None, weight: NDArray | None = None, bias: NDArray | None = None, kernel: int | Sequence[int] = ..., stride: int | Sequence[int] = ..., dilate: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., num_filter: int = ..., num_group: int = 1, num_deformable_group: int = 1, workspace: int = 1024, no_bias: bool = False, layout: Literal['NCW', 'NCHW', 'NCDHW'] | str | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A 2-D convolution whose taps read the data bilinearly, at places moved by ``offset``."""
def DeformablePSROIPooling(data: NDArray | None = None, rois: NDArray | None = None, trans: NDArray | None = None, spatial_scale: float = ..., output_dim: int = ..., group_size: int = ..., pooled_size: int = ..., part_size: int = 0, sample_per_part: int = 1, trans_std: float = ..., no_trans: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``PSROIPooling`` on bilinear samples, with each bin shifted by ``trans * trans_std`` of its region's size."""
def ModulatedDeformableConvolution(data: NDArray | None = None, offset: NDArray | None = None, mask: NDArray | None = None, weight: NDArray | None = None, bias: NDArray | None = None, kernel: int | Sequence[int] = ..., stride: int | Sequence[int] = ..., dilate: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., num_filter: int = ..., num_group: int = 1, num_deformable_group: int = 1, workspace: int = 1024, no_bias: bool = False, im2col_step: int = 64, layout: Literal['NCW', 'NCHW', 'NCDHW'] | str | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``DeformableConvolution`` with each tap multiplied by ``mask``. Data fades to 0 over one pixel at its edge."""
def MultiBoxDetection(cls_prob: NDArray | None = None, loc_pred: NDArray | None = None, anchor: NDArray | None = None, clip: bool = True, threshold: float = ..., background_id: int = 0, nms_threshold: float = ..., force_suppress: bool = False, variances: float | Sequence[float] = ..., nms_topk: int = -1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Rows of ``(class, score, left, top, right, bottom)``, best first. Classes are counted without the background."""
def MultiBoxPrior(data: NDArray | None = None, sizes: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., clip: bool = False, steps: float | Sequence[float] = ..., offsets: float | Sequence[float] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Anchors around each pixel, as corners in fractions of the image."""
def MultiBoxTarget(anchor: NDArray | None = None, label: NDArray | None = None, cls_pred: NDArray | None = None, overlap_threshold: float = ..., ignore_label: float = ..., negative_mining_ratio: float = ..., negative_mining_thresh: float = ..., minimum_negative_samples: int = 0, variances: float | Sequence[float] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """For each anchor: the offsets to its object, their mask, and the object's class plus one (0 is background)."""
def MultiProposal(cls_prob: NDArray | None = None, bbox_pred: NDArray | None = None, im_info: NDArray | None = None, rpn_pre_nms_top_n: int = 6000, rpn_post_nms_top_n: int = 300, threshold: float = ..., rpn_min_size: int = 16, scales: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., feature_stride: int = 16, output_score: bool = False, iou_loss: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``rpn_post_nms_top_n`` rows of ``(image, left, top, right, bottom)`` for each image. The gradient is zero."""
def PSROIPooling(data: NDArray | None = None, rois: NDArray | None = None, spatial_scale: float = ..., output_dim: int = ..., pooled_size: int = ..., group_size: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The mean in each bin of each region, where each of ``group_size`` squared parts reads channels of its own."""
def Proposal(cls_prob: NDArray | None = None, bbox_pred: NDArray | None = None, im_info: NDArray | None = None, rpn_pre_nms_top_n: int = 6000, rpn_post_nms_top_n: int = 300, threshold: float = ..., rpn_min_size: int = 16, scales: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., feature_stride: int = 16, output_score: bool = False, iou_loss: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``rpn_post_nms_top_n`` rows of ``(image, left, top, right, bottom)`` for each image. The gradient is zero."""
def ROIAlign(data: NDArray | None = None, rois: NDArray | None = None, pooled_size: int | Sequence[int] = ..., spatial_scale: float = ..., sample_ratio: int = -1, position_sensitive: bool = False, aligned: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The mean of bilinear samples in each bin of each region ``(image, left, top, right, bottom)``."""
def RROIAlign(data: NDArray | None = None, rois: NDArray | None = None, pooled_size: int | Sequence[int] = ..., spatial_scale: float = ..., sampling_ratio: int = -1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``ROIAlign`` for regions ``(image, x, y, width, height, degrees)``, turned anticlockwise about their centre."""
def SparseEmbedding(data: NDArray | None = None, weight: NDArray | None = None, input_dim: int = ..., output_dim: int = ..., dtype: Any = ..., sparse_grad: bool = False, deterministic: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``Embedding`` with ``sparse_grad=True``, under its older name."""
def SyncBatchNorm(data: NDArray | None = None, gamma: NDArray | None = None, beta: NDArray | None = None, moving_mean: NDArray | None = None, moving_var: NDArray | None = None, eps: float = ..., momentum: float = ..., fix_gamma: bool = True, use_global_stats: bool = False, output_mean_var: bool = False, ndev: int = 1, key: str = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``BatchNorm_v1`` for a batch that is split over all workers, and in each over ``ndev`` threads."""
def allclose(a: NDArray | None = None, b: NDArray | None = None, rtol: float = ..., atol: float = ..., equal_nan: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """1 if ``|a - b| <= atol + rtol * |b|`` everywhere, and else 0."""
def arange_like(data: NDArray | None = None, start: float = ..., step: float = ..., repeat: int = 1, ctx: str = '', axis: int | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Evenly spaced values in the shape of ``data``, or as many as ``axis`` is long, on the context of ``data``."""
def backward_gradientmultiplier(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """What ``gradientmultiplier`` does to a gradient: ``data * scalar``, in the type of ``data``."""
def bipartite_matching(data: NDArray | None = None, is_ascend: bool = False, threshold: float = ..., topk: int = -1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Pairs rows with columns, highest score first, while scores exceed ``threshold``. ``is_ascend`` reverses both."""
def boolean_mask(data: NDArray | None = None, index: NDArray | None = None, axis: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The slices of ``data`` along ``axis`` at which ``index`` is not 0."""
def box_decode(data: NDArray | None = None, anchors: NDArray | None = None, std0: float = ..., std1: float = ..., std2: float = ..., std3: float = ..., clip: float = ..., format: Literal['corner', 'center'] | str = 'center', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The corners of the anchors after the offsets in ``data``, which are first multiplied by the four ``std``."""
def box_encode(samples: NDArray | None = None, matches: NDArray | None = None, anchors: NDArray | None = None, refs: NDArray | None = None, means: NDArray | None = None, stds: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """The standardised offsets from each anchor to the box of ``refs`` that ``matches`` names, and a mask."""
def box_iou(lhs: NDArray | None = None, rhs: NDArray | None = None, format: Literal['corner', 'center'] | str = 'corner', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The intersection over union of each box of ``lhs`` with each box of ``rhs``. The gradient is zero."""
def box_nms(data: NDArray | None = None, overlap_thresh: float = ..., valid_thresh: float = ..., topk: int = -1, coord_start: int = 2, score_index: int = 1, id_index: int = -1, background_id: int = -1, force_suppress: bool = False, in_format: Literal['corner', 'center'] | str = 'corner', out_format: Literal['corner', 'center'] | str = 'corner', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Non-maximum suppression of ``(..., boxes, fields)``: the surviving rows, best first, and then rows of -1."""
def box_non_maximum_suppression(data: NDArray | None = None, overlap_thresh: float = ..., valid_thresh: float = ..., topk: int = -1, coord_start: int = 2, score_index: int = 1, id_index: int = -1, background_id: int = -1, force_suppress: bool = False, in_format: Literal['corner', 'center'] | str = 'corner', out_format: Literal['corner', 'center'] | str = 'corner', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Non-maximum suppression of ``(..., boxes, fields)``: the surviving rows, best first, and then rows of -1."""
def count_sketch(data: NDArray | None = None, h: NDArray | None = None, s: NDArray | None = None, out_dim: int = ..., processing_batch_size: int = 32, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Adds feature ``i`` of the last axis, times the sign ``s[i]``, to position ``h[i]`` of ``out_dim``."""
def ctc_loss(data: NDArray | None = None, label: NDArray | None = None, data_lengths: NDArray | None = None, label_lengths: NDArray | None = None, use_data_lengths: bool = False, use_label_lengths: bool = False, blank_label: Literal['first', 'last'] | str = 'first', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The connectionist temporal classification loss of each sample, from scores of shape ``(steps, batch, classes)``."""
def dequantize(data: NDArray | None = None, min_range: NDArray | None = None, max_range: NDArray | None = None, out_type: Literal['float32'] | str = 'float32', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The values that codes stand for: ``code * bound / levels``, as in ``quantize_v2``."""
def dgl_adjacency(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The graph's adjacency matrix: a float32 1 for each edge, even for one whose name is 0."""
def dgl_csr_neighbor_non_uniform_sample(csr_matrix: NDArray | None = None, probability: NDArray | None = None, *seed_arrays: NDArray, num_args: int = ..., num_hops: int = 1, num_neighbor: int = 2, max_num_vertices: int = 100, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """``dgl_csr_neighbor_uniform_sample``, with each edge drawn in proportion to the weight of the vertex it enters."""
def dgl_csr_neighbor_uniform_sample(csr_matrix: NDArray | None = None, *seed_arrays: NDArray, num_args: int = ..., num_hops: int = 1, num_neighbor: int = 2, max_num_vertices: int = 100, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Samples the neighbourhood of some vertices, by following edges that are drawn without replacement."""
def dgl_graph_compact(*graph_data: NDArray, num_args: int = ..., return_mapping: bool = ..., graph_sizes: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """Sampled graphs without their spare rows and columns. Vertices and edges are numbered from 0."""
def dgl_subgraph(graph: NDArray | None = None, *data: NDArray, num_args: int = ..., return_mapping: bool = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
    """For each list of vertices, the graph of the edges among them. Its edges are numbered from 0, row by row."""
def div_sqrt_dim(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``data`` divided by the square root of the length of its last axis."""
def edge_id(data: NDArray | None = None, u: NDArray | None = None, v: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``data[u[i], v[i]]`` for each ``i``, or -1 where the matrix stores no such value. It has no gradient."""
def fft(data: NDArray | None = None, compute_size: int = 128, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The Fourier transform along the last axis, with real and imaginary parts in turn."""
def getnnz(data: NDArray | None = None, axis: int | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """How many values a CSR matrix stores, as int64. Stored zeros count."""
def gradientmultiplier(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of the array, whose gradient is multiplied by ``scalar``."""
def group_adagrad_update(weight: NDArray | None = None, grad: NDArray | None = None, history: NDArray | None = None, lr: float = ..., rescale_grad: float = ..., clip_gradient: float = ..., epsilon: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``weight - lr * g / sqrt(history + epsilon)``, where ``history`` sums the mean square of each row of ``g``."""
def hawkesll(lda: NDArray | None = None, alpha: NDArray | None = None, beta: NDArray | None = None, state: NDArray | None = None, lags: NDArray | None = None, marks: NDArray | None = None, valid_length: NDArray | None = None, max_time: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Each sequence's log-likelihood under independent Hawkes processes, and their states at ``max_time``."""
def ifft(data: NDArray | None = None, compute_size: int = 128, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The real part of the inverse of ``fft``. It is not divided by the length."""
def index_array(data: NDArray | None = None, axes: int | Sequence[int] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Each element's own position along ``axes`` (all, by default), in a new last axis."""
def index_copy(old_tensor: NDArray | None = None, index_vector: NDArray | None = None, new_tensor: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the rows that ``index_vector`` names."""
def interleaved_matmul_encdec_qk(queries: NDArray | None = None, keys_values: NDArray | None = None, heads: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Each head's ``queries @ keys.T / sqrt(width)``, with keys from ``(key steps, batch, heads * 2 * width)``."""
def interleaved_matmul_encdec_valatt(keys_values: NDArray | None = None, attention: NDArray | None = None, heads: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Each head's ``attention @ values``, with the shape ``(query steps, batch, heads * width)``."""
def interleaved_matmul_selfatt_qk(queries_keys_values: NDArray | None = None, heads: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Each head's ``queries @ keys.T / sqrt(width)``, from ``(steps, batch, heads * 3 * width)``."""
def interleaved_matmul_selfatt_valatt(queries_keys_values: NDArray | None = None, attention: NDArray | None = None, heads: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Each head's ``attention @ values``, with the shape ``(steps, batch, heads * width)``."""
def mrcnn_mask_target(rois: NDArray | None = None, gt_masks: NDArray | None = None, matches: NDArray | None = None, cls_targets: NDArray | None = None, num_rois: int = ..., num_classes: int = ..., mask_size: int | Sequence[int] = ..., sample_ratio: int = 2, aligned: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Each region's part of the mask that ``matches`` names, by ``ROIAlign``, and weights that select its class."""
def quadratic(data: NDArray | None = None, a: float = ..., b: float = ..., c: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """The polynomial ``a * x² + b * x + c`` of each element."""
def quantize(data: NDArray | None = None, min_range: NDArray | None = None, max_range: NDArray | None = None, out_type: Literal['int8', 'uint8'] | str = 'uint8', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """The older form of ``quantize_v2``: the range is an input, and its bound stands for the code 127, or 255."""
def quantize_v2(data: NDArray | None = None, out_type: Literal['auto', 'int8', 'uint8'] | str = 'int8', min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Rounds float32 values to 8-bit codes, and gives those and the two ends of their range."""
def requantize(data: NDArray | None = None, min_range: NDArray | None = None, max_range: NDArray | None = None, out_type: Literal['auto', 'int8', 'uint8'] | str = 'int8', min_calib_range: float | None = ..., max_calib_range: float | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> list[NDArray]:
    """Narrows int32 codes to 8 bits, and gives those and their range. Its bound stands for the code 127, or 255."""
def round_ste(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``round``, with the gradient of the identity."""
def sign_ste(data: NDArray | None = None, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """``sign``, with the gradient of the identity."""
