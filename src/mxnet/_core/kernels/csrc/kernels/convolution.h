// Two-dimensional convolution of channels-last data, without groups, and its two gradients.
//
// Images are float32, or bfloat16 with even numbers of channels where multiplies_bfloat16(). Sums, weights, biases and
// their gradients are always float32; the direct method rounds the weights to bfloat16 as it reads them.
// Weights are row-major (filters, channels, height, width), as MXNet stores them, or packed once for many calls.
#pragma once

#include "kernels/chain.h"

namespace regluon {

// Filters are taken a band at a time. Packed weights are (slices, height, width, channels, slice), with zeros up to a whole
// band: a slice is as many filters side by side as a register tile has columns, so that a tile reads one run of memory.
constexpr Index band = 64;
REGLUON_KERNEL(Index packed_slice())

struct ConvolutionAxis { Index input, output, kernel, stride, pad, dilate; };

struct ConvolutionShape {
  Index batch, channels, filters;
  ConvolutionAxis vertical, horizontal;
};

// Winograd's method serves 3x3 kernels with stride 1, no dilation and a padding of at most 2.
enum class ConvolutionMethod { fastest, direct, winograd };

// What happens to a sum before it is stored: clamp(sum + bias + addend, low, high).
struct Epilogue {
  const float* bias;    // may be null
  const void* addend;   // may be null; laid out like the output, and may be the output
  float low, high;
  const Chain* chain = nullptr;  // then done to the stored float32 results, while they are in the L1 cache
};

struct ConvolutionForward {
  ConvolutionShape shape;
  ConvolutionMethod method;
  Dtype dtype;
  const void* x;
  const float* weight;
  bool packed;
  Epilogue epilogue;
  void* y;
};

// Where the results go along one axis of an output of `size` pixels. A deconvolution is convolutions that interleave.
struct Spread { Index size, first, stride; };

// In float32 and with packed weights, between images that may be some channels of wider ones.
struct PlacedConvolution {
  ConvolutionForward plain;
  Index groups;            // with several, each has whole vectors of filters
  Index x_pitch, y_pitch;  // from pixel to pixel; the addend's is the output's
  Spread vertical, horizontal;
  const Chain* prologue;  // null, or done to the input of a pointwise convolution
};

struct ConvolutionBackward {
  ConvolutionShape shape;
  ConvolutionMethod method;
  Dtype dtype;
  const void* x;
  const float* weight;
  const void* dy;
  const void* dx_addend;  // may be null
  void* dx;               // each output may be null, but dbias needs dweight
  float* dweight;
  float* dbias;
};

REGLUON_KERNEL(void convolution_pack(const float* weight, Index filters, Index channels, Index taps, float* packed))
REGLUON_KERNEL(void convolution_forward(const ConvolutionForward&))
REGLUON_KERNEL(void placed_convolution(const PlacedConvolution&))
REGLUON_KERNEL(void convolution_backward(const ConvolutionBackward&))

}  // namespace regluon
