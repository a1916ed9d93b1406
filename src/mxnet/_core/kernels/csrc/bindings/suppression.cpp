#include "kernels/suppression.h"

#include "bindings/images.h"

namespace regluon {
namespace {

void suppress(nb::handle boxes_, nb::handle classes_, nb::handle alive_, float threshold, bool inclusive, float margin,
              Index limit) {
  const Buffer boxes(boxes_, "boxes"), classes(classes_, "classes"), alive(alive_, "alive");
  if (boxes.rank() != 3 || boxes.extent(2) != 4) boxes.reject("have the shape (images, count, 4)");
  const Index images = boxes.extent(0), count = boxes.extent(1);
  boxes.expect_values(Dtype::float32, images * count * 4);
  classes.expect_values(Dtype::float32, images * count);
  alive.expect_values(Dtype::float32, images * count);
  if (limit < 0) throw nb::value_error("limit must not be negative.");
  const KernelScope scope(boxes.size() * 16);  // each box is compared with many
  REGLUON_DISPATCH(suppress)(
      {floats(boxes), floats(classes), floats(alive), images, count, limit, threshold, inclusive, margin});
}

}  // namespace

void bind_suppression(nb::module_& module) {
  using nb::arg;
  module.def("suppress", suppress, arg("boxes"), arg("classes"), arg("alive"), arg("threshold"), arg("inclusive"),
             arg("margin"), arg("limit"));
}

}  // namespace regluon
