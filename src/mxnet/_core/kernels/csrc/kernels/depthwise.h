// Two-dimensional convolution of float32, channels-last data with one filter per channel, and its gradients.
//
// Weights are packed as (height, width, channels). Their gradient is (channels, height, width), as MXNet stores them.
#pragma once

#include "kernels/convolution.h"

namespace regluon {

struct DepthwiseForward {
  ConvolutionShape shape;
  const float* x;
  const float* weight;
  Epilogue epilogue;
  float* y;
};

// A pointwise convolution, and then a depthwise one. Neither has an addend.
struct ExpandedDepthwise {
  DepthwiseForward depthwise;  // its x is the pointwise convolution's input
  Index inputs;
  const float* weight;  // packed as for any convolution
  Epilogue epilogue;
};

struct DepthwiseBackward {
  ConvolutionShape shape;
  const float* x;
  const float* weight;
  const float* dy;
  float* dx;  // each output may be null
  float* dweight;
  float* dbias;
};

REGLUON_KERNEL(void depthwise_forward(const DepthwiseForward&))
REGLUON_KERNEL(void expanded_depthwise_forward(const ExpandedDepthwise&))
REGLUON_KERNEL(void depthwise_backward(const DepthwiseBackward&))

}  // namespace regluon
