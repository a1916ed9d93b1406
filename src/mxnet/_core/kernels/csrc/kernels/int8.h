// Kernels for channels-last images of int8 or uint8. Their sums are exact, modulo 2^32.
#pragma once

#include "kernels/convolution.h"

namespace regluon {

// What a 32-bit word holds: two int16, or with VNNI four bytes. Crossed pairs come two words at a time, and take half the
// multiplications by Winograd's inner product: x0 w0 + x1 w1 = (x0 + w1)(x1 + w0) - x0 x1 - w0 w1.
enum class Int8Products { pairs, crossed_pairs, quads };

// clamp(value * scale, low, high). A code is the nearest integer to that, the even one at a tie, and 0 for NaN. The
// bounds must then lie within the range of its type.
struct Int8Rounding { float scale, low, high; };

// The value is float(sum) * multiplier + bias + float(summand) * summand_step.
struct Int8Epilogue {
  const float *multiplier, *bias;  // per filter
  const std::uint8_t* summand;     // may be null; laid out like the output, and apart from it
  bool summand_is_signed;
  float summand_step;
  Int8Rounding rounding;
  bool gives_codes;  // otherwise float32
  void* y;
};

// Filters are taken a slice at a time. Weights are packed as below, with zeros wherever a slice or a word is not full.
// `totals` has the int32 sum of each filter's weights, packed alike but without the axes of the window. For crossed
// pairs it has the sum of w0 w1 instead.
REGLUON_KERNEL(Index int8_slice())

struct Int8Convolution {
  ConvolutionShape shape;
  Index groups, parts;
  Int8Products products;
  const std::uint8_t* x;
  bool is_signed;
  const std::uint8_t* weight;
  const std::int32_t* totals;
  Int8Epilogue epilogue;
};

// Weights are (groups, slices, words, slice, elements of a word). The words run over (height, width, channels).
// Crossed pairs have an even number of them.
REGLUON_KERNEL(void int8_direct(const Int8Convolution&))

// For 3x3 kernels with stride 1, no dilation, one group, and a slice of channels at least. Weights are transformed int16:
// (slices, parts, 6, 6, words, slice, 2). In each part of the channels, a filter's magnitudes add up to less than 2^18.
REGLUON_KERNEL(void int8_winograd(const Int8Convolution&))

// For a slice of channels at least; the last slice ends at the last channel. Weights are int16 (slices, taps, 2, slice):
// first those of the even channels and then those of the odd ones, each with zeros in the others' places.
REGLUON_KERNEL(void int8_depthwise(const Int8Convolution&))

REGLUON_KERNEL(void int8_quantize(const float* x, Index count, const Int8Rounding&, std::uint8_t* y))
REGLUON_KERNEL(void int8_max_pooling(const ConvolutionShape&, const std::uint8_t* x, bool is_signed, std::uint8_t* y))
REGLUON_KERNEL(void int8_to_channels_last(const std::uint8_t* x, Index batch, Index channels, Index pixels, std::uint8_t* y))

}  // namespace regluon
