#include "kernels/batch_norm.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "bindings/arguments.h"

namespace regluon {
namespace {

constexpr Buffer::Presence optional = Buffer::optional;

Dtype parameter_type(const Buffer& x) { return x.dtype() == Dtype::float64 ? Dtype::float64 : Dtype::float32; }

using Bounds = std::optional<std::pair<float, float>>;

Clip checked_clip(const Bounds& bounds, bool relu_or_addend) {
  if (!bounds) return {};
  if (relu_or_addend || !(bounds->first <= bounds->second))
    throw nb::value_error("clip must be a rising pair of bounds, and goes with neither relu nor an addend.");
  return {true, bounds->first, bounds->second};
}

void forward(nb::handle x_, nb::handle addend_, nb::handle gamma_, nb::handle beta_, nb::handle running_mean_,
             nb::handle running_variance_, nb::handle saved_, nb::handle y_, int axis,
             BatchNormForward::Statistics statistics, double eps, double momentum, bool relu, const Bounds& bounds) {
  const Buffer x(x_, "x"), addend(addend_, "addend", optional), y(y_, "y", optional), saved(saved_, "saved");
  const Buffer gamma(gamma_, "gamma", optional), beta(beta_, "beta", optional);
  const bool reads_running = statistics == BatchNormForward::running;
  const Buffer mean(running_mean_, "running_mean", reads_running ? Buffer::required : optional);
  const Buffer variance(running_variance_, "running_variance", mean ? Buffer::required : optional);
  const ChannelShape shape = x.around(axis);
  for (const Buffer* data : {&addend, &y}) data->expect_like(x);
  for (const Buffer* values : {&gamma, &beta, &mean, &variance})
    values->expect_values(parameter_type(x), shape.channels);
  saved.expect_values(Dtype::float64, saved_rows * shape.channels);
  const Clip clip = checked_clip(bounds, relu || addend);

  const KernelScope scope(x.size());
  REGLUON_DISPATCH(batch_norm_forward)
  ({x.dtype(), shape, statistics, eps, momentum, relu, clip, x.data(), addend.data(), gamma.data(), beta.data(),
    mean.data(), variance.data(), static_cast<double*>(saved.data()), y.data()});
}

void backward(nb::handle x_, nb::handle y_, nb::handle dy_, nb::handle gamma_, nb::handle saved_,
              nb::handle gradient_means_, nb::handle dx_, nb::handle daddend_, nb::handle dgamma_, nb::handle dbeta_,
              int axis, bool batch_statistics, double eps, bool relu, const Bounds& bounds) {
  const Buffer x(x_, "x"), y(y_, "y", optional), dy(dy_, "dy"), gamma(gamma_, "gamma", optional);
  const Buffer saved(saved_, "saved"), means(gradient_means_, "gradient_means", optional);
  const Buffer dx(dx_, "dx", optional), daddend(daddend_, "daddend", optional);
  const Buffer dgamma(dgamma_, "dgamma", optional), dbeta(dbeta_, "dbeta", optional);
  const ChannelShape shape = x.around(axis);
  for (const Buffer* data : {&y, &dy, &dx, &daddend}) data->expect_like(x);
  for (const Buffer* values : {&gamma, &dgamma, &dbeta}) values->expect_values(parameter_type(x), shape.channels);
  saved.expect_values(Dtype::float64, saved_rows * shape.channels);
  means.expect_values(Dtype::float64, 2 * shape.channels);
  const Clip clip = checked_clip(bounds, relu || daddend);

  const KernelScope scope(x.size());
  REGLUON_DISPATCH(batch_norm_backward)
  ({x.dtype(), shape, batch_statistics, eps, relu, clip, x.data(), y.data(), dy.data(), gamma.data(),
    static_cast<double*>(saved.data()), static_cast<double*>(means.data()), dx.data(), daddend.data(), dgamma.data(),
    dbeta.data()});
}

}  // namespace

void bind_batch_norm(nb::module_& module) {
  using nb::arg;
  nb::enum_<BatchNormForward::Statistics>(module, "Statistics")
      .value("OF_BATCH", BatchNormForward::of_batch)
      .value("RUNNING", BatchNormForward::running)
      .value("ALREADY_SAVED", BatchNormForward::already_saved);
  module.def("batch_norm_forward", forward, arg("x"), arg("addend").none(), arg("gamma").none(), arg("beta").none(),
             arg("running_mean").none(), arg("running_variance").none(), arg("saved"), arg("y").none(), arg("axis"),
             arg("statistics"), arg("eps"), arg("momentum"), arg("relu"), arg("clip") = nb::none());
  module.def("batch_norm_backward", backward, arg("x"), arg("y").none(), arg("dy"), arg("gamma").none(), arg("saved"),
             arg("gradient_means").none(), arg("dx").none(), arg("daddend").none(), arg("dgamma").none(),
             arg("dbeta").none(), arg("axis"), arg("batch_statistics"), arg("eps"), arg("relu"), arg("clip") = nb::none());
}

}  // namespace regluon
