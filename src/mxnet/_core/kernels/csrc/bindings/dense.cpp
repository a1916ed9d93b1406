// A dense layer is a convolution of images of one pixel.
#include "kernels/dense.h"

#include "bindings/arguments.h"
#include "kernels/convolution.h"

namespace regluon {
namespace {

constexpr Buffer::Presence optional = Buffer::optional;

float* floats(const Buffer& buffer) { return static_cast<float*>(buffer.data()); }

ConvolutionShape checked_shape(const Buffer& x, const Buffer& weight, const Buffer& y) {
  if (weight.rank() != 2) weight.reject("be a matrix");
  const Index units = weight.extent(0), features = weight.extent(1);
  if (x.rank() == 0 || x.extent(x.rank() - 1) != features) x.reject("have the weight's number of columns");
  const Index rows = x.size() / features;
  weight.expect_values(Dtype::float32, weight.size());
  x.expect_values(Dtype::float32, x.size());
  y.expect_values(Dtype::float32, rows * units);
  const ConvolutionAxis pixel{1, 1, 1, 1, 0, 1};
  return {rows, features, units, pixel, pixel};
}

// In the unit of KernelScope: one element of a simple kernel costs about as much as 16 multiply-adds here.
Index work_of(const ConvolutionShape& shape) { return shape.batch * shape.filters * (1 + shape.channels / 16); }

void forward(nb::handle x_, nb::handle weight_, nb::handle bias_, nb::handle y_) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), bias(bias_, "bias", optional), y(y_, "y");
  const ConvolutionShape shape = checked_shape(x, weight, y);
  bias.expect_values(Dtype::float32, shape.filters);
  const Epilogue epilogue{floats(bias), nullptr, -__builtin_inff(), __builtin_inff()};
  const KernelScope scope(work_of(shape));
  REGLUON_DISPATCH(convolution_forward)
  ({shape, ConvolutionMethod::direct, Dtype::float32, floats(x), floats(weight), false, epilogue, floats(y)});
}

void backward(nb::handle x_, nb::handle weight_, nb::handle dy_, nb::handle dx_, nb::handle dweight_,
              nb::handle dbias_) {
  const Buffer x(x_, "x"), weight(weight_, "weight"), dy(dy_, "dy"), dx(dx_, "dx", optional);
  const Buffer dweight(dweight_, "dweight", optional), dbias(dbias_, "dbias", optional);
  const ConvolutionShape shape = checked_shape(x, weight, dy);
  dx.expect_like(x), dweight.expect_like(weight);
  dbias.expect_values(Dtype::float32, shape.filters);
  const KernelScope scope(work_of(shape));
  if (dx)
    REGLUON_DISPATCH(convolution_backward)
  ({shape, ConvolutionMethod::direct, Dtype::float32, floats(x), floats(weight), floats(dy), nullptr, floats(dx), nullptr, nullptr});
  REGLUON_DISPATCH(dense_parameter_gradients)
  ({shape.batch, shape.channels, shape.filters, floats(x), floats(dy), floats(dweight), floats(dbias)});
}

bool is_intel() {
#ifdef REGLUON_X86
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

}  // namespace

void bind_dense(nb::module_& module) {
  using nb::arg;
  module.def("is_intel", is_intel);
  module.def("dense_forward", forward, arg("x"), arg("weight"), arg("bias").none(), arg("y"));
  module.def("dense_backward", backward, arg("x"), arg("weight"), arg("dy"), arg("dx").none(), arg("dweight").none(),
             arg("dbias").none());
}

}  // namespace regluon
