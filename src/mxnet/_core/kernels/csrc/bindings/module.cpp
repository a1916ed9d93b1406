// The Python module. Each kernel family adds its functions from a file of its own in this folder.
#include "bindings/arguments.h"

namespace regluon {

void bind_allocator(nb::module_& module);
void bind_dense(nb::module_& module);
void bind_updates(nb::module_& module);
void bind_batch_norm(nb::module_& module);
void bind_convolution(nb::module_& module);
void bind_depthwise(nb::module_& module);
void bind_grouping(nb::module_& module);
void bind_int8(nb::module_& module);
void bind_layout(nb::module_& module);
void bind_plan(nb::module_& module);
void bind_pooling(nb::module_& module);
void bind_suppression(nb::module_& module);

namespace {

constexpr const char* instruction_set_names[] = {"baseline", "avx2", "avx512"};

nb::list runnable_instruction_sets() {
  nb::list names;
  for (int level = int(best_instruction_set()); level >= 0; --level) names.append(instruction_set_names[level]);
  return names;
}

void select_by_name(const nb::str& name) {
  for (int level = 0; level <= int(best_instruction_set()); ++level)
    if (name.equal(nb::str(instruction_set_names[level]))) return select_instruction_set(InstructionSet(level));
  const nb::str message = nb::str("This machine runs the instruction sets {}, got {!r}.");
  throw nb::value_error(message.format(runnable_instruction_sets(), name).c_str());
}

}  // namespace
}  // namespace regluon

NB_MODULE(_native, module) {
  using namespace regluon;
  connect_to_torch();
  module.def("instruction_set", [] { return instruction_set_names[int(instruction_set())]; });
  module.def("instruction_sets", runnable_instruction_sets);
  module.def("select_instruction_set", select_by_name, nb::arg("name"));
  module.def("multiplies_bfloat16", multiplies_bfloat16);
  module.def("shares_threads", shares_threads);
  bind_allocator(module);
  bind_dense(module);
  bind_updates(module);
  bind_batch_norm(module);
  bind_convolution(module);
  bind_depthwise(module);
  bind_grouping(module);
  bind_int8(module);
  bind_layout(module);
  bind_pooling(module);
  bind_suppression(module);
  bind_plan(module);
}
