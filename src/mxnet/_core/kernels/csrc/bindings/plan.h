// A graph's kernels, bound to places in a few tensors, so that a whole prediction is one call.
#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <vector>

#include "bindings/arguments.h"

namespace regluon {

// A slot, and an offset into its tensor. Slots from 0 up are given with each call, and those from -1 down are weights.
using Address = std::pair<Index, Index>;
using OptionalAddress = std::optional<Address>;

struct Memory {
  float *const *tensors, *const *weights;

  float* operator[](const Address& at) const { return (at.first < 0 ? weights[~at.first] : tensors[at.first]) + at.second; }
  float* operator[](const OptionalAddress& at) const { return at ? (*this)[*at] : nullptr; }
};

// Tensors that are checked once for many calls.
struct Weights {
  std::vector<Buffer> buffers;
  std::vector<float*> data;
};

// It is not changed once it runs, so threads may share it.
class Plan {
 public:
  // Notes that a step touches `count` elements from there on. Each call checks its tensors against that.
  void reach(const OptionalAddress& at, Index count);
  // `work` is in the unit of KernelScope.
  void add(Index work, std::function<void(const Memory&)> run);

  Index size() const { return Index(steps_.size()); }
  std::vector<double> run(const Weights& weights, const nb::list& tensors, bool timed) const;

 private:
  struct Step {
    bool is_parallel;
    std::function<void(const Memory&)> run;
  };

  std::vector<Step> steps_;
  std::vector<Index> tensor_sizes_, weight_sizes_;
};

void bind_steps(nb::class_<Plan>& plan, nb::module_& module);

// Sizes and steps are kept small enough that their products cannot overflow.
Index checked_product(std::initializer_list<Index> sizes);

}  // namespace regluon
