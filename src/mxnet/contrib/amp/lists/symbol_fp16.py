"""The operators' groups for float16."""

from mxnet.contrib.amp.lists import _groups

FP16_FUNCS = _groups.in_16_bits()
FP16_FP32_FUNCS = _groups.in_any_type()
FP32_FUNCS = _groups.in_float32()
CONDITIONAL_FP32_FUNCS = _groups.in_float32_if()
WIDEST_TYPE_CASTS = _groups.in_widest_type()
LOSS_OUTPUT_FUNCTIONS = _groups.loss_heads()
