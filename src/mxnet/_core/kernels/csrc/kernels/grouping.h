// Brings equal indices together, by a stable radix sort.
#pragma once

#include "runtime.h"

namespace regluon {

struct Grouping {
  const Index* indices;
  Index count;
  int index_bits, place_bits;  // enough for every index, and for count; at most 63 together
  Index* distinct;             // (count): the indices that occur, ascending
  Index* order;                // (count): the places of the first of them, then those of the second, ...
  Index* offsets;              // (count + 1): where in order each one's places start, and then count
};

// Returns how many indices are distinct.
REGLUON_KERNEL(Index group_indices(const Grouping& task))

}  // namespace regluon
