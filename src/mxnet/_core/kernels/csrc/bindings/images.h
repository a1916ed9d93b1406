// Checks for the kernels that take images of shape (batch, channels, height, width).
#pragma once

#include <nanobind/stl/array.h>

#include <array>

#include "bindings/arguments.h"
#include "kernels/convolution.h"

namespace regluon {

using Geometry = std::array<Index, 6>;  // the fields of Geometry in geometry.py, in their order
constexpr Index largest_step = 1 << 20;  // keeps the index arithmetic far from overflow

inline float* floats(const Buffer& buffer) { return static_cast<float*>(buffer.data()); }

// What to expect of a kernel's other images, if it has a form for bfloat16.
inline Dtype image_type(const Buffer& images) {
  return images.dtype() == Dtype::bfloat16 && multiplies_bfloat16() ? Dtype::bfloat16 : Dtype::float32;
}

inline bool is_channels_last(const Buffer& images, Dtype dtype = Dtype::float32) {
  if (images.dtype() != dtype || images.rank() != 4) return false;
  Index step = 1;
  for (const int axis : {1, 3, 2, 0}) {
    if (images.extent(axis) != 1 && images.stride(axis) != step) return false;
    step *= images.extent(axis);
  }
  return true;
}

inline void expect_channels_last(const Buffer& images, Dtype dtype = Dtype::float32) {
  if (images && !is_channels_last(images, dtype))
    images.reject(std::string(dtype == Dtype::bfloat16 ? "be bfloat16" : "be float32") +
                  " of shape (batch, channels, height, width), with the channels last in memory");
}

inline void expect_row_major(const Buffer& images) {
  if (images.rank() != 4) images.reject("have the shape (batch, channels, height, width)");
  images.expect_values(Dtype::float32, images.size());
}

// `index` is 0 for the height and 1 for the width.
inline ConvolutionAxis checked_axis(const Buffer& x, const Buffer& y, Index kernel, const Geometry& geometry, int index) {
  const ConvolutionAxis axis{x.extent(2 + index), y.extent(2 + index), kernel,
                             geometry[index],     geometry[2 + index], geometry[4 + index]};
  if (axis.stride < 1 || axis.dilate < 1 || axis.pad < 0 || axis.stride > largest_step || axis.dilate > largest_step ||
      axis.pad > largest_step)
    throw nb::value_error("stride and dilate must be from 1 to 2**20, and pad from 0 to 2**20.");
  const Index room = axis.input + 2 * axis.pad - axis.dilate * (axis.kernel - 1) - 1;
  if (room < 0 || axis.output != room / axis.stride + 1 || y.extent(0) != x.extent(0))
    y.reject("have the shape that this convolution gives");
  return axis;
}

}  // namespace regluon
