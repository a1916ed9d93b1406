// Two-dimensional convolution of channels-last data, without groups, and its two gradients.
//
// Images are float32, or bfloat16 with even numbers of channels where multiplies_bfloat16(). Sums, weights, biases and
// their gradients are always float32; the direct method rounds the weights to bfloat16 as it reads them.
// Weights are row-major (filters, channels, height, width), as MXNet stores them, or packed once for many calls.
#pragma once

#include "runtime.h"

namespace regluon {

// Packed weights are (bands, height, width, channels, band): this many filters side by side, padded with zeros.
constexpr Index band = 64;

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
REGLUON_KERNEL(void convolution_backward(const ConvolutionBackward&))

}  // namespace regluon
