// Two-dimensional pooling of images, and its gradient. Every window holds at least one element of the image.
// Images are float32, or bfloat16 if they are channels-last and multiplies_bfloat16().
#pragma once

#include "runtime.h"

namespace regluon {

enum class PoolingKind {
  maximum,  // of equal elements the first wins, and of NaNs the last
  recorded,  // the elements at `positions`, which makes the maximum's gradient differentiable
  sum,
  mean,  // over the window's elements in the image
  padded_mean,  // over those in the image and its padding
};

struct PoolingAxis { Index input, output, kernel, stride, pad; };

constexpr Index most_positions = 256;

struct Pooling {
  PoolingKind kind;
  Dtype dtype;
  bool channels_last;  // otherwise row-major
  Index batch, channels;
  PoolingAxis vertical, horizontal;
  // A byte per output, in an order of the kernel's own: where in its window the maximum lies. May be null in a forward
  // pass of the maximum.
  std::uint8_t* positions;
};

REGLUON_KERNEL(void pooling_forward(const Pooling&, const void* x, void* y))
REGLUON_KERNEL(void pooling_backward(const Pooling&, const void* dy, void* dx))

}  // namespace regluon
