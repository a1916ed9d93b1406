import enum
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from torch import Tensor

def instruction_set() -> str: ...
def instruction_sets() -> list[str]: ...
def select_instruction_set(name: str) -> None: ...
def multiplies_bfloat16() -> bool: ...
def shares_threads() -> bool: ...
def replace_allocator() -> bool: ...

# csrc/kernels/grouping.h describes the arguments.
def group_indices(
    indices: np.ndarray, index_bits: int, place_bits: int, distinct: np.ndarray, order: np.ndarray, offsets: np.ndarray
) -> int: ...

# csrc/kernels/dense.h describes the arguments.
def is_intel() -> bool: ...
def dense_forward(x: Tensor, weight: Tensor, bias: Tensor | None, y: Tensor) -> None: ...
def dense_backward(
    x: Tensor, weight: Tensor, dy: Tensor, dx: Tensor | None, dweight: Tensor | None, dbias: Tensor | None
) -> None: ...

# csrc/kernels/int8.h describes the arguments.
class Int8Method(enum.Enum):
    PAIRS = 0
    CROSSED_PAIRS = 1
    QUADS = 2
    WINOGRAD = 3
    DEPTHWISE = 4

def has_vnni() -> bool: ...
def int8_slice() -> int: ...
def int8_convolution(
    method: Int8Method,
    x: Tensor,
    weight: Tensor,
    totals: Tensor,
    groups: int,
    parts: int,
    kernel: Sequence[int],
    geometry: Sequence[int],
    multiplier: Tensor,
    bias: Tensor,
    summand: Tensor | None,
    summand_step: float,
    bounds: Sequence[float],
    scale: float,
    y: Tensor,
) -> None: ...
def int8_quantize(x: Tensor, scale: float, y: Tensor) -> None: ...
def int8_max_pooling(
    x: Tensor, kernel: Sequence[int], stride: Sequence[int], pad: Sequence[int], y: Tensor
) -> None: ...
def int8_to_channels_last(x: Tensor, y: Tensor) -> None: ...

# csrc/kernels/updates.h describes the arguments.
def update_parameters(
    weights: tuple[Tensor, ...],
    grads: tuple[Tensor, ...],
    means: tuple[Tensor, ...],
    variances: tuple[Tensor, ...],
    lrs: tuple[float, ...],
    wds: tuple[float, ...],
    beta1: float,
    beta2: float,
    epsilon: float,
    rescale: float,
    clip: float,
) -> None: ...

# csrc/kernels/batch_norm.h describes the arguments.
class Statistics(enum.Enum):
    OF_BATCH = 0
    RUNNING = 1
    ALREADY_SAVED = 2

def batch_norm_forward(
    x: Tensor,
    addend: Tensor | None,
    gamma: Tensor | None,
    beta: Tensor | None,
    running_mean: Tensor | None,
    running_variance: Tensor | None,
    saved: Tensor,
    y: Tensor | None,
    axis: int,
    statistics: Statistics,
    eps: float,
    momentum: float,
    relu: bool,
    clip: tuple[float, ...] | None = None,
) -> None: ...
def batch_norm_backward(
    x: Tensor,
    y: Tensor | None,
    dy: Tensor,
    gamma: Tensor | None,
    saved: Tensor,
    gradient_means: Tensor | None,
    dx: Tensor | None,
    daddend: Tensor | None,
    dgamma: Tensor | None,
    dbeta: Tensor | None,
    axis: int,
    batch_statistics: bool,
    eps: float,
    relu: bool,
    clip: tuple[float, ...] | None = None,
) -> None: ...

class ConvolutionMethod(enum.Enum):
    FASTEST = 0
    DIRECT = 1
    WINOGRAD = 2

CONVOLUTION_BAND: int

def packed_slice() -> int: ...
def convolution_pack(weight: Tensor, packed: Tensor) -> None: ...
def convolution_forward(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    y: Tensor,
    geometry: tuple[int, ...],
    low: float,
    high: float,
    method: ConvolutionMethod = ...,
) -> None: ...
def convolution_backward(
    x: Tensor,
    weight: Tensor,
    dy: Tensor,
    dx_addend: Tensor | None,
    dx: Tensor | None,
    dweight: Tensor | None,
    dbias: Tensor | None,
    geometry: tuple[int, ...],
    method: ConvolutionMethod = ...,
) -> None: ...
def depthwise_forward(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    addend: Tensor | None,
    y: Tensor,
    geometry: tuple[int, ...],
    low: float,
    high: float,
) -> None: ...
def expanded_depthwise_forward(
    x: Tensor,
    first_weight: Tensor,
    first_bias: Tensor | None,
    first_low: float,
    first_high: float,
    weight: Tensor,
    bias: Tensor | None,
    y: Tensor,
    geometry: tuple[int, ...],
    low: float,
    high: float,
) -> None: ...
def depthwise_backward(
    x: Tensor,
    weight: Tensor,
    dy: Tensor,
    dx: Tensor | None,
    dweight: Tensor | None,
    dbias: Tensor | None,
    geometry: tuple[int, ...],
) -> None: ...
def to_channels_last(x: Tensor, y: Tensor, pad_height: int, pad_width: int) -> None: ...
def to_row_major(x: Tensor, y: Tensor) -> None: ...
def suppress(
    boxes: Tensor, classes: Tensor, alive: Tensor, threshold: float, inclusive: bool, margin: float, limit: int
) -> None: ...

class PoolingKind(enum.Enum):
    MAXIMUM = 0
    RECORDED = 1
    SUM = 2
    MEAN = 3
    PADDED_MEAN = 4

def pool(
    x: Tensor,
    y: Tensor,
    positions: Tensor | None,
    kind: PoolingKind,
    windows: tuple[int, ...],
    channels_last: bool,
    backward: bool,
) -> None: ...

# csrc/bindings/steps.cpp describes the steps, and csrc/kernels/chain.h the chains.
class Operation(enum.Enum):
    COPY = 0
    ADD = 1
    SUBTRACT = 2
    MULTIPLY = 3
    DIVIDE = 4
    MAXIMUM = 5
    MINIMUM = 6
    GREATER = 7
    GREATER_EQUAL = 8
    EQUAL = 9
    SELECT = 10
    LEAK = 11
    NORMALIZE = 12
    ABSOLUTE = 13
    SQUARE_ROOT = 14
    EXPONENTIAL = 15
    SIGMOID = 16
    TANH = 17
    GATE = 18

CHAIN_LIMITS: tuple[int, int, int]  # the most instructions, operands and axes

_Address: TypeAlias = tuple[int, int]  # a slot and an offset
_Sizes: TypeAlias = Sequence[int]
_Bounds: TypeAlias = tuple[float, float]
_Instruction: TypeAlias = tuple[Operation, _Sizes, Sequence[float] | None]
_Chain: TypeAlias = tuple[Sequence[_Instruction], Sequence[tuple[_Address, _Sizes]]]

def vector_floats() -> int: ...

class Weights:
    def __init__(self, tensors: list[Tensor]) -> None: ...

class Plan:
    def __len__(self) -> int: ...
    def run(self, weights: Weights, tensors: list[Tensor | None], timed: bool = False) -> list[float]: ...
    def chain(self, chain: _Chain, shape: _Sizes, y: _Address, steps: _Sizes) -> None: ...
    def convolution(
        self,
        counts: _Sizes,
        vertical: _Sizes,
        horizontal: _Sizes,
        groups: int,
        x: _Address,
        x_pitch: int,
        weight: _Address,
        bias: _Address | None,
        addend: _Address | None,
        y: _Address,
        y_pitch: int,
        bounds: _Bounds,
        before: _Chain | None,
        after: _Chain | None,
        spread: _Sizes | None,
    ) -> None: ...
    def depthwise(
        self,
        counts: _Sizes,
        vertical: _Sizes,
        horizontal: _Sizes,
        x: _Address,
        weight: _Address,
        bias: _Address | None,
        addend: _Address | None,
        y: _Address,
        bounds: _Bounds,
        after: _Chain | None,
        first_weight: _Address | None,
        first_bias: _Address | None,
        first_bounds: _Bounds,
    ) -> None: ...
    def pooling(
        self,
        kind: PoolingKind,
        batch: int,
        channels: int,
        vertical: _Sizes,
        horizontal: _Sizes,
        x: _Address,
        x_pitch: int,
        y: _Address,
        y_pitch: int,
    ) -> None: ...
    def dense(
        self, rows: int, features: int, units: int, x: _Address, weight: _Address, bias: _Address | None, y: _Address
    ) -> None: ...
    def transposition(self, shape: _Sizes, to_pixels: bool, pad_width: int, x: _Address, y: _Address) -> None: ...
    def softmax(self, rows: int, columns: int, x: _Address, y: _Address) -> None: ...
    def box_nms(
        self,
        shape: _Sizes,
        fields: _Sizes,
        most: int,
        overlap: float,
        least_score: float,
        background: float,
        across_classes: bool,
        x: _Address,
        y: _Address,
    ) -> None: ...
