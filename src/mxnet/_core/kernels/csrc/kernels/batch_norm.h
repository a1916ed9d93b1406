// BatchNorm, alone or followed by a sum and a ReLU or a clip:
//   y = relu((x - mean) / sqrt(variance + eps) * gamma + beta + addend)
//
// Data arrays share one type and layout. Per-channel arrays are double for double data, and float otherwise.
#pragma once

#include "runtime.h"

namespace regluon {

// The rows of `saved`, each with a double per channel. The forward pass fills it for the backward pass.
enum SavedRow { saved_mean, saved_variance, saved_gamma, saved_beta, saved_rows };

// Holds the output between two bounds. Its gradient is 1 at the bounds themselves, where a ReLU's is 0.
struct Clip { bool applies; float low, high; };

struct BatchNormForward {
  enum Statistics { of_batch, running, already_saved };

  Dtype dtype;
  ChannelShape shape;
  Statistics statistics;
  double eps, momentum;
  bool relu;
  Clip clip;  // not together with a ReLU or an addend
  const void* x;
  const void* addend;  // may be null
  const void* gamma;   // null means 1
  const void* beta;    // null means 0
  void* running_mean;  // if not null, the batch's statistics move both
  void* running_variance;
  double* saved;
  void* y;  // null to take the statistics only
};

struct BatchNormBackward {
  Dtype dtype;
  ChannelShape shape;
  bool batch_statistics;
  double eps;
  bool relu;
  Clip clip;  // not together with a ReLU or an addend
  const void* x;
  const void* y;  // tells where the ReLU was open; if null, that is computed again, as if there was no addend
  const void* dy;
  const void* gamma;  // null means 1
  const double* saved;
  // Null, or two rows that replace this batch's own means of dy and of dy * normalised x. For a batch that is
  // spread over devices, they are dbeta and dgamma, summed over the devices and divided by the count.
  const double* gradient_means;
  void* dx;  // each output may be null
  void* daddend;
  void* dgamma;
  void* dbeta;
};

REGLUON_KERNEL(void batch_norm_forward(const BatchNormForward&))
REGLUON_KERNEL(void batch_norm_backward(const BatchNormBackward&))

}  // namespace regluon
