#include "kernels/pooling.h"

#include "bindings/images.h"

namespace regluon {
namespace {

using Windows = std::array<Index, 6>;  // kernel, stride and pad, each for height and width

PoolingAxis checked_axis(const Buffer& x, const Buffer& y, int index, const Windows& windows) {
  const PoolingAxis axis{x.extent(2 + index), y.extent(2 + index), windows[index], windows[2 + index], windows[4 + index]};
  if (axis.kernel < 1 || axis.stride < 1 || axis.kernel > largest_step || axis.stride > largest_step || axis.pad < 0 ||
      axis.pad >= axis.kernel)
    throw nb::value_error("kernel and stride must be from 1 to 2**20, and pad from 0 to kernel - 1.");
  if ((axis.output - 1) * axis.stride - axis.pad >= axis.input) y.reject("have no window that lies beyond the data");
  return axis;
}

// With `backward`, y is read as a gradient and x is written. `positions` is float32 only so that Buffer takes it.
void pool(nb::handle x_, nb::handle y_, nb::handle positions_, PoolingKind kind, const Windows& windows,
          bool channels_last, bool backward) {
  const bool picks = kind == PoolingKind::maximum || kind == PoolingKind::recorded;
  const bool reads_positions = picks && (backward || kind == PoolingKind::recorded);
  const Buffer x(x_, "x"), y(y_, "y");
  const Buffer positions(positions_, "positions", reads_positions ? Buffer::required : Buffer::optional);
  const Dtype dtype = channels_last ? image_type(x) : Dtype::float32;
  for (const Buffer* images : {&x, &y}) channels_last ? expect_channels_last(*images, dtype) : expect_row_major(*images);
  if (y.extent(0) != x.extent(0) || y.extent(1) != x.extent(1)) y.reject("have the batch size and the channels of x");
  const Pooling call{kind, dtype, channels_last, x.extent(0), x.extent(1), checked_axis(x, y, 0, windows),
                     checked_axis(x, y, 1, windows), static_cast<std::uint8_t*>(positions.data())};
  positions.expect_values(Dtype::float32, (y.size() + 3) / 4);
  if (positions && (!picks || call.vertical.kernel * call.horizontal.kernel > most_positions))
    positions.reject("be None, except for the maximum of at most " + std::to_string(most_positions) + " elements");
  const KernelScope scope(x.size());
  if (backward) REGLUON_DISPATCH(pooling_backward)(call, y.data(), x.data());
  else REGLUON_DISPATCH(pooling_forward)(call, x.data(), y.data());
}

}  // namespace

void bind_pooling(nb::module_& module) {
  using nb::arg;
  nb::enum_<PoolingKind>(module, "PoolingKind")
      .value("MAXIMUM", PoolingKind::maximum)
      .value("RECORDED", PoolingKind::recorded)
      .value("SUM", PoolingKind::sum)
      .value("MEAN", PoolingKind::mean)
      .value("PADDED_MEAN", PoolingKind::padded_mean);
  module.def("pool", pool, arg("x"), arg("y"), arg("positions").none(), arg("kind"), arg("windows"), arg("channels_last"),
             arg("backward"));
}

}  // namespace regluon
