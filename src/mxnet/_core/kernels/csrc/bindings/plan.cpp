#include "bindings/plan.h"

#include <algorithm>
#include <chrono>

namespace regluon {
namespace {

constexpr Index least_parallel_work = 1 << 13;  // far below KernelScope's, since the threads are awake
constexpr Index most_slots = 1 << 24;

float* floats_of(const Buffer& buffer, Index needed) {
  if (buffer.dtype() != Dtype::float32 || buffer.size() < needed)
    buffer.reject("hold at least " + std::to_string(needed) + " float32 values");
  return static_cast<float*>(buffer.data());
}

void make_weights(Weights* made, const nb::list& tensors) {
  Weights weights;
  for (const nb::handle tensor : tensors) weights.data.push_back(floats_of(weights.buffers.emplace_back(tensor, "A weight"), 0));
  new (made) Weights(std::move(weights));
}

}  // namespace

Index checked_product(std::initializer_list<Index> sizes) {
  Index product = 1;
  for (const Index size : sizes)
    if (size < 0 || __builtin_mul_overflow(product, size, &product) || product > Index(1) << 56)
      throw nb::value_error("The sizes of a step must not be negative, and their product must be at most 2**56.");
  return product;
}

void Plan::reach(const OptionalAddress& at, Index count) {
  if (!at) return;
  const auto [slot, offset] = *at;
  if (slot < -most_slots || slot >= most_slots) throw nb::value_error("A plan has at most 2**24 slots of each kind.");
  std::vector<Index>& sizes = slot < 0 ? weight_sizes_ : tensor_sizes_;
  const std::size_t index = slot < 0 ? ~slot : slot;
  if (sizes.size() <= index) sizes.resize(index + 1);
  sizes[index] = std::max(sizes[index], checked_product({offset}) + checked_product({count}));
}

void Plan::add(Index work, std::function<void(const Memory&)> run) {
  steps_.push_back({work >= least_parallel_work, std::move(run)});
}

std::vector<double> Plan::run(const Weights& weights, const nb::list& tensors, bool timed) const {
  if (tensors.size() < tensor_sizes_.size() || weights.data.size() < weight_sizes_.size())
    throw nb::value_error("The plan needs more tensors or weights than it was given.");
  for (std::size_t slot = 0; slot < weight_sizes_.size(); ++slot) floats_of(weights.buffers[slot], weight_sizes_[slot]);
  std::vector<Buffer> held;
  std::vector<float*> data(tensor_sizes_.size());
  for (std::size_t slot = 0; slot < data.size(); ++slot)
    if (tensor_sizes_[slot]) data[slot] = floats_of(held.emplace_back(tensors[slot], "A plan's tensor"), tensor_sizes_[slot]);

  const Memory memory{data.data(), weights.data.data()};
  const bool is_parallel = std::any_of(steps_.begin(), steps_.end(), [](const Step& step) { return step.is_parallel; });
  const KernelScope scope(is_parallel ? Index(1) << 62 : 0);
  const int threads = thread_count();
  std::vector<double> seconds;
  with_waking_threads([&] {
    for (const Step& step : steps_) {
      using Clock = std::chrono::steady_clock;
      const Clock::time_point start = timed ? Clock::now() : Clock::time_point();
      set_thread_count(step.is_parallel ? threads : 1);
      step.run(memory);
      if (timed) seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
  });
  return seconds;
}

void bind_plan(nb::module_& module) {
  using nb::arg;
  nb::class_<Weights>(module, "Weights").def("__init__", make_weights, arg("tensors"));
  nb::class_<Plan> plan(module, "Plan");
  plan.def(nb::init<>()).def("__len__", &Plan::size).def("run", &Plan::run, arg("weights"), arg("tensors"), arg("timed") = false);
  bind_steps(plan, module);
}

}  // namespace regluon
