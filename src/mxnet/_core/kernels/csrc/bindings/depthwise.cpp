#include "kernels/depthwise.h"

#include "bindings/images.h"

namespace regluon {
namespace {

constexpr Buffer::Presence optional = Buffer::optional;

ConvolutionShape checked_shape(const Buffer& x, const Buffer& weight, const Buffer& y, const Geometry& geometry) {
  expect_channels_last(x), expect_channels_last(y);
  const Index channels = x.extent(1);
  if (y.extent(1) != channels) y.reject("have " + std::to_string(channels) + " channels");
  if (weight.rank() != 3 || weight.extent(2) != channels)
    weight.reject("have the shape (height, width, " + std::to_string(channels) + ")");
  weight.expect_values(Dtype::float32, weight.size());
  return {x.extent(0), channels, channels, checked_axis(x, y, weight.extent(0), geometry, 0),
          checked_axis(x, y, weight.extent(1), geometry, 1)};
}

void forward(nb::handle x_, nb::handle weight_, nb::handle bias_, nb::handle addend_, nb::handle y_,
             const Geometry& geometry, float low, float high) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), y(y_, "y");
  const Buffer bias(bias_, "bias", optional), addend(addend_, "addend", optional);
  const ConvolutionShape shape = checked_shape(x, weight, y, geometry);
  bias.expect_values(Dtype::float32, shape.channels);
  addend.expect_like(y);
  const KernelScope scope(x.size() + y.size());
  REGLUON_DISPATCH(depthwise_forward)
  ({shape, floats(x), floats(weight), {floats(bias), floats(addend), low, high}, floats(y)});
}

void backward(nb::handle x_, nb::handle weight_, nb::handle dy_, nb::handle dx_, nb::handle dweight_, nb::handle dbias_,
              const Geometry& geometry) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), dy(dy_, "dy"), dx(dx_, "dx", optional);
  const Buffer dweight(dweight_, "dweight", optional), dbias(dbias_, "dbias", optional);
  const ConvolutionShape shape = checked_shape(x, weight, dy, geometry);
  dx.expect_like(x);
  dweight.expect_values(Dtype::float32, weight.size());
  dbias.expect_values(Dtype::float32, shape.channels);
  const KernelScope scope(x.size() + dy.size());
  REGLUON_DISPATCH(depthwise_backward)
  ({shape, floats(x), floats(weight), floats(dy), floats(dx), floats(dweight), floats(dbias)});
}

}  // namespace

void bind_depthwise(nb::module_& module) {
  using nb::arg;
  module.def("depthwise_forward", forward, arg("x"), arg("weight"), arg("bias").none(), arg("addend").none(), arg("y"),
             arg("geometry"), arg("low"), arg("high"));
  module.def("depthwise_backward", backward, arg("x"), arg("weight"), arg("dy"), arg("dx").none(), arg("dweight").none(),
             arg("dbias").none(), arg("geometry"));
}

}  // namespace regluon
