// Kernels that only predict, in float32. A pitch is the distance from one pixel or row to the next, in elements.
#pragma once

#include "kernels/pooling.h"

namespace regluon {

// Of channels-last images. `positions` is not used.
REGLUON_KERNEL(void pool_images(const Pooling&, const float* x, Index x_pitch, float* y, Index y_pitch))

// y = x @ weight.T + bias for few rows of x, where reading the weights is most of the work. All are row-major.
struct FewRows {
  Index rows, features, units;
  const float *x, *weight, *bias;  // the bias may be null
  float* y;
};
REGLUON_KERNEL(void dense_of_few_rows(const FewRows&))

REGLUON_KERNEL(void softmax_of_rows(const float* x, Index rows, Index columns, float* y))

}  // namespace regluon
