#include "kernels/convolution.h"

#include "bindings/images.h"

namespace regluon {
namespace {

constexpr Buffer::Presence optional = Buffer::optional;

ConvolutionShape checked_shape(const Buffer& x, const Buffer& weight, const Buffer& y, const Geometry& geometry) {
  for (const Buffer* images : {&x, &y}) {
    expect_channels_last(*images, image_type(x));
    if (x.dtype() == Dtype::bfloat16 && images->extent(1) % 2) images->reject("have an even number of channels");
  }
  const bool packed = weight.rank() == 5;
  if (weight.rank() != 4 && !packed) weight.reject("have four dimensions, or be packed");
  const Index channels = x.extent(1), filters = y.extent(1);
  const auto axis = [&](int index) { return checked_axis(x, y, weight.extent((packed ? 1 : 2) + index), geometry, index); };
  const ConvolutionShape shape{x.extent(0), channels, filters, axis(0), axis(1)};
  if (packed ? weight.extent(3) != channels || weight.extent(4) != REGLUON_DISPATCH(packed_slice)() : weight.extent(1) != channels)
    weight.reject("be for " + std::to_string(channels) + " channels, and this instruction set");
  const Index stored = packed ? (filters + band - 1) / band * band : filters;
  weight.expect_values(Dtype::float32, stored * channels * shape.vertical.kernel * shape.horizontal.kernel);
  return shape;
}

// In the unit of KernelScope: one element of a simple kernel costs about as much as 16 multiply-adds here.
Index work_of(const ConvolutionShape& shape, const Buffer& y) {
  return y.size() * (1 + shape.channels * shape.vertical.kernel * shape.horizontal.kernel / 16);
}

void pack(nb::handle weight_, nb::handle packed_) {
  const Buffer weight(weight_, "weight"), packed(packed_, "packed");
  if (weight.rank() != 4) weight.reject("have four dimensions");
  weight.expect_values(Dtype::float32, weight.size());
  const Index filters = weight.extent(0), channels = weight.extent(1), taps = weight.extent(2) * weight.extent(3);
  packed.expect_values(Dtype::float32, (filters + band - 1) / band * band * channels * taps);
  const KernelScope scope(weight.size());
  REGLUON_DISPATCH(convolution_pack)(floats(weight), filters, channels, taps, floats(packed));
}

void forward(nb::handle x_, nb::handle weight_, nb::handle bias_, nb::handle addend_, nb::handle y_,
             const Geometry& geometry, float low, float high, ConvolutionMethod method) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), y(y_, "y");
  const Buffer bias(bias_, "bias", optional), addend(addend_, "addend", optional);
  const ConvolutionShape shape = checked_shape(x, weight, y, geometry);
  bias.expect_values(Dtype::float32, shape.filters);
  addend.expect_like(y);
  const KernelScope scope(work_of(shape, y));
  REGLUON_DISPATCH(convolution_forward)
  ({shape, method, x.dtype(), x.data(), floats(weight), weight.rank() == 5, {floats(bias), addend.data(), low, high}, y.data()});
}

void backward(nb::handle x_, nb::handle weight_, nb::handle dy_, nb::handle dx_addend_, nb::handle dx_,
              nb::handle dweight_, nb::handle dbias_, const Geometry& geometry, ConvolutionMethod method) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), dy(dy_, "dy"), dx_addend(dx_addend_, "dx_addend", optional);
  const Buffer dx(dx_, "dx", optional), dbias(dbias_, "dbias", optional);
  const Buffer dweight(dweight_, "dweight", dbias ? Buffer::required : optional);
  if (weight.rank() != 4) weight.reject("have four dimensions");
  const ConvolutionShape shape = checked_shape(x, weight, dy, geometry);
  dx.expect_like(x), dx_addend.expect_like(x);
  dweight.expect_values(Dtype::float32, weight.size());
  dbias.expect_values(Dtype::float32, shape.filters);
  const KernelScope scope(work_of(shape, dy));
  REGLUON_DISPATCH(convolution_backward)
  ({shape, method, x.dtype(), x.data(), floats(weight), dy.data(), dx_addend.data(), dx.data(), floats(dweight), floats(dbias)});
}

}  // namespace

void bind_convolution(nb::module_& module) {
  using nb::arg;
  nb::enum_<ConvolutionMethod>(module, "ConvolutionMethod")
      .value("FASTEST", ConvolutionMethod::fastest)
      .value("DIRECT", ConvolutionMethod::direct)
      .value("WINOGRAD", ConvolutionMethod::winograd);
  module.attr("CONVOLUTION_BAND") = band;
  module.def("packed_slice", [] { return REGLUON_DISPATCH(packed_slice)(); });
  module.def("convolution_pack", pack, arg("weight"), arg("packed"));
  module.def("convolution_forward", forward, arg("x"), arg("weight"), arg("bias").none(), arg("addend").none(), arg("y"),
             arg("geometry"), arg("low"), arg("high"), arg("method") = ConvolutionMethod::fastest);
  module.def("convolution_backward", backward, arg("x"), arg("weight"), arg("dy"), arg("dx_addend").none(),
             arg("dx").none(), arg("dweight").none(), arg("dbias").none(), arg("geometry"),
             arg("method") = ConvolutionMethod::fastest);
}

}  // namespace regluon
