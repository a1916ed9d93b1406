"""The operators' groups for bfloat16."""

from mxnet.contrib.amp.lists import _groups

BF16_FUNCS = _groups.in_16_bits()
BF16_FP32_FUNCS = _groups.in_any_type()
FP32_FUNCS = _groups.in_float32()
CONDITIONAL_FP32_FUNCS = _groups.in_float32_if()
WIDEST_TYPE_CASTS = _groups.in_widest_type()
LOSS_OUTPUT_FUNCTIONS = _groups.loss_heads()
# By position, the inputs that stay float32 beside 16-bit data.
BF16_USE_FP32_PARAMS = {
    name: ["", "gamma", "beta", "moving_mean", "moving_var"] for name in ("BatchNorm", "BatchNormWithReLU")
}
