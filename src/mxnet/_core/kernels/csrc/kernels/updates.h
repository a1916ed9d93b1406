// One optimizer step for many parameters, in place. kernels/updates.py states the formulas.
#pragma once

#include "runtime.h"

namespace regluon {

// Arrays of one type and size.
struct UpdatedParameter {
  Dtype dtype;
  Index size;
  double lr, wd;
  void* weight;
  const void* grad;
  void* mean;      // SGD's velocity, or null without momentum
  void* variance;  // null for SGD
};

struct Update {
  const UpdatedParameter* parameters;
  Index count;
  double beta1;  // SGD's momentum
  double beta2, epsilon, rescale;
  double clip;  // negative for none
};

REGLUON_KERNEL(void update_parameters(const Update& update))

}  // namespace regluon
