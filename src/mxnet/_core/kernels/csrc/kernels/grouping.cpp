#include "kernels/grouping.h"

namespace regluon::REGLUON_ISA {

Index group_indices(const Grouping& task) {
  constexpr int widest_digit = 11;  // its counters stay in the L1 cache
  const Index count = task.count;
  const int place_bits = task.place_bits, passes = (task.index_bits + widest_digit - 1) / widest_digit;
  const int digit_bits = passes ? (task.index_bits + passes - 1) / passes : 0;
  const Index digit_mask = (Index(1) << digit_bits) - 1, place_mask = (Index(1) << place_bits) - 1;

  // A key is an index with its place in the low bits. The keys move between two outputs, and end in order.
  Index* keys = passes % 2 ? task.distinct : task.order;
  Index* moved = passes % 2 ? task.order : task.distinct;
  for (Index place = 0; place < count; ++place)
    keys[place] = Index(std::uint64_t(task.indices[place]) << place_bits) | place;
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = place_bits + pass * digit_bits;
    Index starts[(1 << widest_digit) + 1] = {};
    for (Index at = 0; at < count; ++at) ++starts[((keys[at] >> shift) & digit_mask) + 1];
    for (Index digit = 0; digit < digit_mask; ++digit) starts[digit + 1] += starts[digit];
    for (Index at = 0; at < count; ++at) {
      const Index key = keys[at];
      moved[starts[(key >> shift) & digit_mask]++] = key;
    }
    Index* const emptied = keys;
    keys = moved;
    moved = emptied;
  }

  Index groups = 0, previous = -1;
  for (Index at = 0; at < count; ++at) {
    const Index key = keys[at], index = key >> place_bits;
    task.order[at] = key & place_mask;
    task.distinct[groups] = index;  // always written, since a branch would often be mispredicted
    task.offsets[groups] = at;
    groups += index != previous;
    previous = index;
  }
  task.offsets[groups] = count;
  return groups;
}

}  // namespace regluon::REGLUON_ISA
