#include "kernels/layout.h"

#include "bindings/images.h"

namespace regluon {
namespace {

ImageShape checked_shape(const Buffer& planes, const Buffer& pixels, Index pad_height, Index pad_width) {
  expect_row_major(planes), expect_channels_last(pixels);
  if (pad_height < 0 || pad_width < 0 || pad_height > largest_step || pad_width > largest_step)
    throw nb::value_error("pad must be from 0 to 2**20.");
  const ImageShape shape{planes.extent(0), planes.extent(1), planes.extent(2), planes.extent(3)};
  if (pixels.extent(0) != shape.batch || pixels.extent(1) != shape.channels ||
      pixels.extent(2) != shape.height + 2 * pad_height || pixels.extent(3) != shape.width + 2 * pad_width)
    pixels.reject("have the shape of the row-major images and their padding");
  return shape;
}

void channels_last(nb::handle x_, nb::handle y_, Index pad_height, Index pad_width) {
  const Buffer x(x_, "x"), y(y_, "y");
  const ImageShape shape = checked_shape(x, y, pad_height, pad_width);
  const KernelScope scope(y.size());
  REGLUON_DISPATCH(to_channels_last)(floats(x), shape, pad_height, pad_width, floats(y));
}

void row_major(nb::handle x_, nb::handle y_) {
  const Buffer x(x_, "x"), y(y_, "y");
  const ImageShape shape = checked_shape(y, x, 0, 0);
  const KernelScope scope(y.size());
  REGLUON_DISPATCH(to_row_major)(floats(x), shape, floats(y));
}

}  // namespace

void bind_layout(nb::module_& module) {
  using nb::arg;
  module.def("to_channels_last", channels_last, arg("x"), arg("y"), arg("pad_height"), arg("pad_width"));
  module.def("to_row_major", row_major, arg("x"), arg("y"));
}

}  // namespace regluon
