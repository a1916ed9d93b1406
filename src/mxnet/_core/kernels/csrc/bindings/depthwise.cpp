#include "kernels/depthwise.h"

#include "bindings/images.h"

namespace regluon {
namespace {

constexpr Buffer::Presence optional = Buffer::optional;

ConvolutionShape checked_shape(const Buffer& x, const Buffer& weight, const Buffer& y, const Geometry& geometry,
                               bool expands = false) {
  expect_channels_last(x), expect_channels_last(y);
  const Index channels = (expands ? y : x).extent(1);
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

void expanded_forward(nb::handle x_, nb::handle first_weight_, nb::handle first_bias_, float first_low, float first_high,
                      nb::handle weight_, nb::handle bias_, nb::handle y_, const Geometry& geometry, float low, float high) {
  const Buffer x(x_, "x"), first_weight(first_weight_, "first_weight"), first_bias(first_bias_, "first_bias", optional);
  const Buffer weight(weight_, "weight"), bias(bias_, "bias", optional), y(y_, "y");
  const ConvolutionShape shape = checked_shape(x, weight, y, geometry, true);
  const Index inputs = x.extent(1);
  first_weight.expect_values(Dtype::float32, (shape.channels + band - 1) / band * band * inputs);
  first_bias.expect_values(Dtype::float32, shape.channels), bias.expect_values(Dtype::float32, shape.channels);
  const KernelScope scope(x.size() * (1 + shape.channels / 16) + y.size());
  const DepthwiseForward last{shape, floats(x), floats(weight), {floats(bias), nullptr, low, high}, floats(y)};
  REGLUON_DISPATCH(expanded_depthwise_forward)
  ({last, inputs, floats(first_weight), {floats(first_bias), nullptr, first_low, first_high}});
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
  module.def("expanded_depthwise_forward", expanded_forward, arg("x"), arg("first_weight"), arg("first_bias").none(),
             arg("first_low"), arg("first_high"), arg("weight"), arg("bias").none(), arg("y"), arg("geometry"), arg("low"),
             arg("high"));
  module.def("depthwise_backward", backward, arg("x"), arg("weight"), arg("dy"), arg("dx").none(), arg("dweight").none(),
             arg("dbias").none(), arg("geometry"));
}

}  // namespace regluon
