# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = ['AdaptiveAvgPooling2D', 'BatchNormWithReLU', 'BilinearResize2D', 'CTCLoss', 'DeformableConvolution', 'DeformablePSROIPooling', 'ModulatedDeformableConvolution', 'MultiBoxDetection', 'MultiBoxPrior', 'MultiBoxTarget', 'MultiProposal', 'PSROIPooling', 'Proposal', 'ROIAlign', 'RROIAlign', 'SparseEmbedding', 'SyncBatchNorm', 'allclose', 'arange_like', 'backward_gradientmultiplier', 'bipartite_matching', 'boolean_mask', 'box_decode', 'box_encode', 'box_iou', 'box_nms', 'box_non_maximum_suppression', 'calibrate_entropy', 'count_sketch', 'ctc_loss', 'dequantize', 'dgl_adjacency', 'dgl_csr_neighbor_non_uniform_sample', 'dgl_csr_neighbor_uniform_sample', 'dgl_graph_compact', 'dgl_subgraph', 'div_sqrt_dim', 'edge_id', 'fft', 'getnnz', 'gradientmultiplier', 'group_adagrad_update', 'hawkesll', 'ifft', 'index_array', 'index_copy', 'interleaved_matmul_encdec_qk', 'interleaved_matmul_encdec_valatt', 'interleaved_matmul_selfatt_qk', 'interleaved_matmul_selfatt_valatt', 'intgemm_fully_connected', 'intgemm_maxabsolute', 'intgemm_prepare_data', 'intgemm_prepare_weight', 'intgemm_take_weight', 'mrcnn_mask_target', 'quadratic', 'quantize', 'quantize_asym', 'quantize_v2', 'quantized_act', 'quantized_batch_norm', 'quantized_concat', 'quantized_conv', 'quantized_elemwise_add', 'quantized_elemwise_mul', 'quantized_embedding', 'quantized_flatten', 'quantized_fully_connected', 'quantized_pooling', 'quantized_rnn', 'requantize', 'round_ste', 'sign_ste']

def AdaptiveAvgPooling2D(data: Symbol | None = None, output_size: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Means of NCHW data over a grid of ``output_size`` cells. One number means a square, and none a single cell."""
def BatchNormWithReLU(data: Symbol | None = None, gamma: Symbol | None = None, beta: Symbol | None = None, moving_mean: Symbol | None = None, moving_var: Symbol | None = None, eps: float = ..., momentum: float = ..., fix_gamma: bool = True, use_global_stats: bool = False, output_mean_var: bool = False, axis: int = 1, cudnn_off: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``BatchNorm`` and then a ReLU, in one pass over the data."""
def BilinearResize2D(data: Symbol | None = None, like: Symbol | None = None, height: int = 1, width: int = 1, scale_height: float | None = ..., scale_width: float | None = ..., mode: Literal['size', 'odd_scale', 'like', 'to_even_down', 'to_even_up', 'to_odd_down', 'to_odd_up'] | str = 'size', align_corners: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Resizes NCHW data by bilinear interpolation."""
def CTCLoss(data: Symbol | None = None, label: Symbol | None = None, data_lengths: Symbol | None = None, label_lengths: Symbol | None = None, use_data_lengths: bool = False, use_label_lengths: bool = False, blank_label: Literal['first', 'last'] | str = 'first', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The connectionist temporal classification loss of each sample, from scores of shape ``(steps, batch, classes)``."""
def DeformableConvolution(data: Symbol | None = None, offset: Symbol | None = None, weight: Symbol | None = None, bias: Symbol | None = None, kernel: int | Sequence[int] = ..., stride: int | Sequence[int] = ..., dilate: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., num_filter: int = ..., num_group: int = 1, num_deformable_group: int = 1, workspace: int = 1024, no_bias: bool = False, layout: Literal['NCW', 'NCHW', 'NCDHW'] | str | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A 2-D convolution whose taps read the data bilinearly, at places moved by ``offset``."""
def DeformablePSROIPooling(data: Symbol | None = None, rois: Symbol | None = None, trans: Symbol | None = None, spatial_scale: float = ..., output_dim: int = ..., group_size: int = ..., pooled_size: int = ..., part_size: int = 0, sample_per_part: int = 1, trans_std: float = ..., no_trans: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``PSROIPooling`` on bilinear samples, with each bin shifted by ``trans * trans_std`` of its region's size."""
def ModulatedDeformableConvolution(data: Symbol | None = None, offset: Symbol | None = None, mask: Symbol | None = None, weight: Symbol | None = None, bias: Symbol | None = None, kernel: int | Sequence[int] = ..., stride: int | Sequence[int] = ..., dilate: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., num_filter: int = ..., num_group: int = 1, num_deformable_group: int = 1, workspace: int = 1024, no_bias: bool = False, im2col_step: int = 64, layout: Literal['NCW', 'NCHW', 'NCDHW'] | str | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``DeformableConvolution`` with each tap multiplied by ``mask``. Data fades to 0 over one pixel at its edge."""
def MultiBoxDetection(cls_prob: Symbol | None = None, loc_pred: Symbol | None = None, anchor: Symbol | None = None, clip: bool = True, threshold: float = ..., background_id: int = 0, nms_threshold: float = ..., force_suppress: bool = False, variances: float | Sequence[float] = ..., nms_topk: int = -1, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Rows of ``(class, score, left, top, right, bottom)``, best first. Classes are counted without the background."""
def MultiBoxPrior(data: Symbol | None = None, sizes: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., clip: bool = False, steps: float | Sequence[float] = ..., offsets: float | Sequence[float] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Anchors around each pixel, as corners in fractions of the image."""
def MultiBoxTarget(anchor: Symbol | None = None, label: Symbol | None = None, cls_pred: Symbol | None = None, overlap_threshold: float = ..., ignore_label: float = ..., negative_mining_ratio: float = ..., negative_mining_thresh: float = ..., minimum_negative_samples: int = 0, variances: float | Sequence[float] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """For each anchor: the offsets to its object, their mask, and the object's class plus one (0 is background)."""
def MultiProposal(cls_prob: Symbol | None = None, bbox_pred: Symbol | None = None, im_info: Symbol | None = None, rpn_pre_nms_top_n: int = 6000, rpn_post_nms_top_n: int = 300, threshold: float = ..., rpn_min_size: int = 16, scales: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., feature_stride: int = 16, output_score: bool = False, iou_loss: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``rpn_post_nms_top_n`` rows of ``(image, left, top, right, bottom)`` for each image. The gradient is zero."""
def PSROIPooling(data: Symbol | None = None, rois: Symbol | None = None, spatial_scale: float = ..., output_dim: int = ..., pooled_size: int = ..., group_size: int = 0, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The mean in each bin of each region, where each of ``group_size`` squared parts reads channels of its own."""
def Proposal(cls_prob: Symbol | None = None, bbox_pred: Symbol | None = None, im_info: Symbol | None = None, rpn_pre_nms_top_n: int = 6000, rpn_post_nms_top_n: int = 300, threshold: float = ..., rpn_min_size: int = 16, scales: float | Sequence[float] = ..., ratios: float | Sequence[float] = ..., feature_stride: int = 16, output_score: bool = False, iou_loss: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``rpn_post_nms_top_n`` rows of ``(image, left, top, right, bottom)`` for each image. The gradient is zero."""
def ROIAlign(data: Symbol | None = None, rois: Symbol | None = None, pooled_size: int | Sequence[int] = ..., spatial_scale: float = ..., sample_ratio: int = -1, position_sensitive: bool = False, aligned: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The mean of bilinear samples in each bin of each region ``(image, left, top, right, bottom)``."""
def RROIAlign(data: Symbol | None = None, rois: Symbol | None = None, pooled_size: int | Sequence[int] = ..., spatial_scale: float = ..., sampling_ratio: int = -1, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``ROIAlign`` for regions ``(image, x, y, width, height, degrees)``, turned anticlockwise about their centre."""
def SparseEmbedding(data: Symbol | None = None, weight: Symbol | None = None, input_dim: int = ..., output_dim: int = ..., dtype: Any = ..., sparse_grad: bool = False, deterministic: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``Embedding`` with ``sparse_grad=True``, under its older name."""
def SyncBatchNorm(data: Symbol | None = None, gamma: Symbol | None = None, beta: Symbol | None = None, moving_mean: Symbol | None = None, moving_var: Symbol | None = None, eps: float = ..., momentum: float = ..., fix_gamma: bool = True, use_global_stats: bool = False, output_mean_var: bool = False, ndev: int = 1, key: str = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``BatchNorm_v1`` for a batch that is split over all workers, and in each over ``ndev`` threads."""
def allclose(a: Symbol | None = None, b: Symbol | None = None, rtol: float = ..., atol: float = ..., equal_nan: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """1 if ``|a - b| <= atol + rtol * |b|`` everywhere, and else 0."""
def arange_like(data: Symbol | None = None, start: float = ..., step: float = ..., repeat: int = 1, ctx: str = '', axis: int | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Evenly spaced values in the shape of ``data``, or as many as ``axis`` is long, on the context of ``data``."""
def backward_gradientmultiplier(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """What ``gradientmultiplier`` does to a gradient: ``data * scalar``, in the type of ``data``."""
def bipartite_matching(data: Symbol | None = None, is_ascend: bool = False, threshold: float = ..., topk: int = -1, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Pairs rows with columns, highest score first, while scores exceed ``threshold``. ``is_ascend`` reverses both."""
def boolean_mask(data: Symbol | None = None, index: Symbol | None = None, axis: int = 0, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The slices of ``data`` along ``axis`` at which ``index`` is not 0."""
def box_decode(data: Symbol | None = None, anchors: Symbol | None = None, std0: float = ..., std1: float = ..., std2: float = ..., std3: float = ..., clip: float = ..., format: Literal['corner', 'center'] | str = 'center', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The corners of the anchors after the offsets in ``data``, which are first multiplied by the four ``std``."""
def box_encode(samples: Symbol | None = None, matches: Symbol | None = None, anchors: Symbol | None = None, refs: Symbol | None = None, means: Symbol | None = None, stds: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The standardised offsets from each anchor to the box of ``refs`` that ``matches`` names, and a mask."""
def box_iou(lhs: Symbol | None = None, rhs: Symbol | None = None, format: Literal['corner', 'center'] | str = 'corner', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The intersection over union of each box of ``lhs`` with each box of ``rhs``. The gradient is zero."""
def box_nms(data: Symbol | None = None, overlap_thresh: float = ..., valid_thresh: float = ..., topk: int = -1, coord_start: int = 2, score_index: int = 1, id_index: int = -1, background_id: int = -1, force_suppress: bool = False, in_format: Literal['corner', 'center'] | str = 'corner', out_format: Literal['corner', 'center'] | str = 'corner', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Non-maximum suppression of ``(..., boxes, fields)``: the surviving rows, best first, and then rows of -1."""
def box_non_maximum_suppression(data: Symbol | None = None, overlap_thresh: float = ..., valid_thresh: float = ..., topk: int = -1, coord_start: int = 2, score_index: int = 1, id_index: int = -1, background_id: int = -1, force_suppress: bool = False, in_format: Literal['corner', 'center'] | str = 'corner', out_format: Literal['corner', 'center'] | str = 'corner', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Non-maximum suppression of ``(..., boxes, fields)``: the surviving rows, best first, and then rows of -1."""
def calibrate_entropy(hist: Symbol | None = None, hist_edges: Symbol | None = None, num_quantized_bins: int = 255, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The bound at which clipping and rounding change a histogram the least, and that Kullback-Leibler divergence."""
def count_sketch(data: Symbol | None = None, h: Symbol | None = None, s: Symbol | None = None, out_dim: int = ..., processing_batch_size: int = 32, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Adds feature ``i`` of the last axis, times the sign ``s[i]``, to position ``h[i]`` of ``out_dim``."""
def ctc_loss(data: Symbol | None = None, label: Symbol | None = None, data_lengths: Symbol | None = None, label_lengths: Symbol | None = None, use_data_lengths: bool = False, use_label_lengths: bool = False, blank_label: Literal['first', 'last'] | str = 'first', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The connectionist temporal classification loss of each sample, from scores of shape ``(steps, batch, classes)``."""
def dequantize(data: Symbol | None = None, min_range: Symbol | None = None, max_range: Symbol | None = None, out_type: Literal['float32'] | str = 'float32', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The values that codes stand for: ``code * bound / levels``, as in ``quantize_v2``."""
def dgl_adjacency(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The graph's adjacency matrix: a float32 1 for each edge, even for one whose name is 0."""
def dgl_csr_neighbor_non_uniform_sample(csr_matrix: Symbol | None = None, probability: Symbol | None = None, *seed_arrays: Symbol, num_args: int = ..., num_hops: int = 1, num_neighbor: int = 2, max_num_vertices: int = 100, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``dgl_csr_neighbor_uniform_sample``, with each edge drawn in proportion to the weight of the vertex it enters."""
def dgl_csr_neighbor_uniform_sample(csr_matrix: Symbol | None = None, *seed_arrays: Symbol, num_args: int = ..., num_hops: int = 1, num_neighbor: int = 2, max_num_vertices: int = 100, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Samples the neighbourhood of some vertices, by following edges that are drawn without replacement."""
def dgl_graph_compact(*graph_data: Symbol, num_args: int = ..., return_mapping: bool = ..., graph_sizes: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Sampled graphs without their spare rows and columns. Vertices and edges are numbered from 0."""
def dgl_subgraph(graph: Symbol | None = None, *data: Symbol, num_args: int = ..., return_mapping: bool = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """For each list of vertices, the graph of the edges among them. Its edges are numbered from 0, row by row."""
def div_sqrt_dim(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``data`` divided by the square root of the length of its last axis."""
def edge_id(data: Symbol | None = None, u: Symbol | None = None, v: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``data[u[i], v[i]]`` for each ``i``, or -1 where the matrix stores no such value. It has no gradient."""
def fft(data: Symbol | None = None, compute_size: int = 128, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The Fourier transform along the last axis, with real and imaginary parts in turn."""
def getnnz(data: Symbol | None = None, axis: int | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """How many values a CSR matrix stores, as int64. Stored zeros count."""
def gradientmultiplier(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A copy of the array, whose gradient is multiplied by ``scalar``."""
def group_adagrad_update(weight: Symbol | None = None, grad: Symbol | None = None, history: Symbol | None = None, lr: float = ..., rescale_grad: float = ..., clip_gradient: float = ..., epsilon: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``weight - lr * g / sqrt(history + epsilon)``, where ``history`` sums the mean square of each row of ``g``."""
def hawkesll(lda: Symbol | None = None, alpha: Symbol | None = None, beta: Symbol | None = None, state: Symbol | None = None, lags: Symbol | None = None, marks: Symbol | None = None, valid_length: Symbol | None = None, max_time: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each sequence's log-likelihood under independent Hawkes processes, and their states at ``max_time``."""
def ifft(data: Symbol | None = None, compute_size: int = 128, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The real part of the inverse of ``fft``. It is not divided by the length."""
def index_array(data: Symbol | None = None, axes: int | Sequence[int] | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each element's own position along ``axes`` (all, by default), in a new last axis."""
def index_copy(old_tensor: Symbol | None = None, index_vector: Symbol | None = None, new_tensor: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A copy of ``old_tensor`` with the rows of ``new_tensor`` at the rows that ``index_vector`` names."""
def interleaved_matmul_encdec_qk(queries: Symbol | None = None, keys_values: Symbol | None = None, heads: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each head's ``queries @ keys.T / sqrt(width)``, with keys from ``(key steps, batch, heads * 2 * width)``."""
def interleaved_matmul_encdec_valatt(keys_values: Symbol | None = None, attention: Symbol | None = None, heads: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each head's ``attention @ values``, with the shape ``(query steps, batch, heads * width)``."""
def interleaved_matmul_selfatt_qk(queries_keys_values: Symbol | None = None, heads: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each head's ``queries @ keys.T / sqrt(width)``, from ``(steps, batch, heads * 3 * width)``."""
def interleaved_matmul_selfatt_valatt(queries_keys_values: Symbol | None = None, attention: Symbol | None = None, heads: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each head's ``attention @ values``, with the shape ``(steps, batch, heads * width)``."""
def intgemm_fully_connected(data: Symbol | None = None, weight: Symbol | None = None, scaling: Symbol | None = None, bias: Symbol | None = None, num_hidden: int = ..., no_bias: bool = False, flatten: bool = True, out_type: Literal['float32', 'int32'] | str = 'float32', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A dense layer in int8: ``scaling * (data @ weight.T) + bias``. The sums are exact, and it has no gradient."""
def intgemm_maxabsolute(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The largest absolute value, in the shape ``(1,)``. It is 0 for an empty array, and has no gradient."""
def intgemm_prepare_data(data: Symbol | None = None, maxabs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The int8 codes ``round(data * 127 / maxabs)``, held between -127 and 127."""
def intgemm_prepare_weight(weight: Symbol | None = None, maxabs: Symbol | None = None, already_quantized: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A weight for ``intgemm_fully_connected``: the codes that ``intgemm_prepare_data`` gives."""
def intgemm_take_weight(weight: Symbol | None = None, indices: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The prepared weight of some of a layer's outputs, such as the words of a short list."""
def mrcnn_mask_target(rois: Symbol | None = None, gt_masks: Symbol | None = None, matches: Symbol | None = None, cls_targets: Symbol | None = None, num_rois: int = ..., num_classes: int = ..., mask_size: int | Sequence[int] = ..., sample_ratio: int = 2, aligned: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Each region's part of the mask that ``matches`` names, by ``ROIAlign``, and weights that select its class."""
def quadratic(data: Symbol | None = None, a: float = ..., b: float = ..., c: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The polynomial ``a * x² + b * x + c`` of each element."""
def quantize(data: Symbol | None = None, min_range: Symbol | None = None, max_range: Symbol | None = None, out_type: Literal['int8', 'uint8'] | str = 'uint8', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The older form of ``quantize_v2``: the range is an input, and its bound stands for the code 127, or 255."""
def quantize_asym(data: Symbol | None = None, min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The uint8 codes ``round(x * scale + shift)``, then ``scale`` and ``shift``. The range spans the codes 0 to 255."""
def quantize_v2(data: Symbol | None = None, out_type: Literal['auto', 'int8', 'uint8'] | str = 'int8', min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Rounds float32 values to 8-bit codes, and gives those and the two ends of their range."""
def quantized_act(data: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, act_type: Literal['relu'] | str = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The ReLU of codes. Their type and range stay."""
def quantized_batch_norm(data: Symbol | None = None, gamma: Symbol | None = None, beta: Symbol | None = None, moving_mean: Symbol | None = None, moving_var: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, eps: float = ..., momentum: float = ..., fix_gamma: bool = True, use_global_stats: bool = False, output_mean_var: bool = False, axis: int = 1, cudnn_off: bool = False, min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``BatchNorm`` of codes, always by the running statistics. It gives int8 codes in the calibrated range."""
def quantized_concat(*data: Symbol, num_args: int = ..., dim: int = 1, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Codes joined along an axis, and rounded to a range that covers all. They are uint8 if all are, or else int8."""
def quantized_conv(data: Symbol | None = None, weight: Symbol | None = None, bias: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, min_weight: Symbol | None = None, max_weight: Symbol | None = None, min_bias: Symbol | None = None, max_bias: Symbol | None = None, kernel: int | Sequence[int] = ..., stride: int | Sequence[int] = ..., dilate: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., num_filter: int = ..., num_group: int = 1, workspace: int = 1024, no_bias: bool = False, cudnn_tune: Literal['off', 'limited_workspace', 'fastest'] | str | None = ..., cudnn_off: bool = False, layout: Literal['NCW', 'NCHW', 'NCDHW', 'NWC', 'NHWC', 'NDHWC'] | str | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``Convolution`` of codes. It gives the exact sums as int32, and their range."""
def quantized_elemwise_add(lhs: Symbol | None = None, rhs: Symbol | None = None, lhs_min: Symbol | None = None, lhs_max: Symbol | None = None, rhs_min: Symbol | None = None, rhs_max: Symbol | None = None, min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of two arrays of codes, and its range."""
def quantized_elemwise_mul(lhs: Symbol | None = None, rhs: Symbol | None = None, lhs_min: Symbol | None = None, lhs_max: Symbol | None = None, rhs_min: Symbol | None = None, rhs_max: Symbol | None = None, min_calib_range: float | None = ..., max_calib_range: float | None = ..., enable_float_output: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The product of two arrays of codes, and its range. It is int8 if it is calibrated, and otherwise int32."""
def quantized_embedding(data: Symbol | None = None, weight: Symbol | None = None, min_weight: Symbol | None = None, max_weight: Symbol | None = None, input_dim: int = ..., output_dim: int = ..., dtype: Any = ..., sparse_grad: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The row of an int8 table for each index, clipped to the table, and the table's range."""
def quantized_flatten(data: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Codes as a matrix, with one row per item of the first axis. Their range stays."""
def quantized_fully_connected(data: Symbol | None = None, weight: Symbol | None = None, bias: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, min_weight: Symbol | None = None, max_weight: Symbol | None = None, min_bias: Symbol | None = None, max_bias: Symbol | None = None, num_hidden: int = ..., no_bias: bool = False, flatten: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``FullyConnected`` of codes. It gives int32 codes and their range, as ``quantized_conv`` does."""
def quantized_pooling(data: Symbol | None = None, min_data: Symbol | None = None, max_data: Symbol | None = None, kernel: int | Sequence[int] = ..., pool_type: Literal['max', 'avg'] | str = 'max', global_pool: bool = False, cudnn_off: bool = False, pooling_convention: Literal['valid', 'full', 'same'] | str = 'valid', stride: int | Sequence[int] = ..., pad: int | Sequence[int] = ..., p_value: int | None = ..., count_include_pad: bool | None = ..., layout: Literal['NCW', 'NCHW', 'NCDHW', 'NWC', 'NHWC', 'NDHWC'] | str | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``Pooling`` of codes. Their type and range stay, and a mean is rounded, with halves to the even neighbour."""
def quantized_rnn(data: Symbol | None = None, parameters: Symbol | None = None, state: Symbol | None = None, state_cell: Symbol | None = None, data_scale: Symbol | None = None, data_shift: Symbol | None = None, state_size: int = ..., num_layers: int = ..., bidirectional: bool = False, mode: Literal['lstm'] | str = ..., p: float = ..., state_outputs: bool = False, projection_size: int | None = ..., lstm_state_clip_min: float | None = ..., lstm_state_clip_max: float | None = ..., lstm_state_clip_nan: bool = False, use_sequence_length: bool = False, quantized: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The LSTM of ``RNN`` on the codes of ``quantize_asym``, with float32 results."""
def requantize(data: Symbol | None = None, min_range: Symbol | None = None, max_range: Symbol | None = None, out_type: Literal['auto', 'int8', 'uint8'] | str = 'int8', min_calib_range: float | None = ..., max_calib_range: float | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Narrows int32 codes to 8 bits, and gives those and their range. Its bound stands for the code 127, or 255."""
def round_ste(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``round``, with the gradient of the identity."""
def sign_ste(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """``sign``, with the gradient of the identity."""
