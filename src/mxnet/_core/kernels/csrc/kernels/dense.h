// The gradients of a dense layer's parameters, in float32. All matrices are row-major.
#pragma once

#include "runtime.h"

namespace regluon {

struct DenseGradients {
  Index rows, features, units;
  const float* x;   // (rows, features)
  const float* dy;  // (rows, units)
  float* dweight;   // (units, features); may be null
  float* dbias;     // (units); may be null
};

REGLUON_KERNEL(void dense_parameter_gradients(const DenseGradients&))

}  // namespace regluon
