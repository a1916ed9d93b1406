#include "kernels/grouping.h"

#include <nanobind/ndarray.h>

#include "bindings/arguments.h"

namespace regluon {
namespace {

using Indices = nb::ndarray<Index, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Index group(Indices indices, int index_bits, int place_bits, Indices distinct, Indices order, Indices offsets) {
  const std::size_t count = indices.size();
  if (distinct.size() != count || order.size() != count || offsets.size() != count + 1)
    throw nb::value_error("distinct and order must be as long as indices, and offsets one longer.");
  if (index_bits < 0 || place_bits < 0 || place_bits > 62 || index_bits > 63 - place_bits || count >> place_bits)
    throw nb::value_error("place_bits must hold the number of indices, and be at most 63 with index_bits.");
  const KernelScope scope{Index(count)};
  return REGLUON_DISPATCH(group_indices)(
      {indices.data(), Index(count), index_bits, place_bits, distinct.data(), order.data(), offsets.data()});
}

}  // namespace

void bind_grouping(nb::module_& module) {
  using nb::arg;
  module.def("group_indices", group, arg("indices").noconvert(), arg("index_bits"), arg("place_bits"),
             arg("distinct").noconvert(), arg("order").noconvert(), arg("offsets").noconvert());
}

}  // namespace regluon
