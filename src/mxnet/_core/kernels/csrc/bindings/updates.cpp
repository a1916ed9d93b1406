#include "kernels/updates.h"

#include <vector>

#include "bindings/arguments.h"

namespace regluon {
namespace {

// Every argument is checked before anything is written.
void update(nb::tuple weights, nb::tuple grads, nb::tuple means, nb::tuple variances, nb::tuple lrs, nb::tuple wds,
            double beta1, double beta2, double epsilon, double rescale, double clip) {
  const std::size_t count = weights.size();
  if (grads.size() != count || lrs.size() != count || wds.size() != count)
    throw nb::value_error("grads, lrs and wds must have one entry for each weight.");
  if ((means.size() != count && means.size() + variances.size() != 0) ||
      (variances.size() != count && variances.size() != 0))
    throw nb::value_error("means and variances must have one entry for each weight, or none. Variances need means.");

  std::vector<UpdatedParameter> parameters;
  parameters.reserve(count);
  Index elements = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const Buffer weight(weights[index], "weight");
    const auto data = [&](const nb::tuple& column, const char* name) {
      return column.size() ? Buffer(column[index], name).expect_like(weight).data() : nullptr;
    };
    parameters.push_back({weight.dtype(), weight.size(), nb::cast<double>(lrs[index]), nb::cast<double>(wds[index]),
                          weight.data(), data(grads, "grad"), data(means, "mean"), data(variances, "variance")});
    elements += weight.size();
  }
  const KernelScope scope(elements);
  REGLUON_DISPATCH(update_parameters)({parameters.data(), Index(count), beta1, beta2, epsilon, rescale, clip});
}

}  // namespace

void bind_updates(nb::module_& module) {
  using nb::arg;
  module.def("update_parameters", update, arg("weights"), arg("grads"), arg("means"), arg("variances"), arg("lrs"),
             arg("wds"), arg("beta1"), arg("beta2"), arg("epsilon"), arg("rescale"), arg("clip"));
}

}  // namespace regluon
