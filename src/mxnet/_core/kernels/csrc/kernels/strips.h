// Matrix products with short sums, whose rows lie at even steps. One call computes many tiles, with no set-up for each.
#pragma once

#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {

constexpr Index most_segments = 7;
constexpr Index strip_rows = 4 * tile_rows;  // their inputs stay in the L1 cache while the columns go by

// A line of positions. Each multiplies one run of inputs per segment, which is a row of a convolution's kernel.
struct Line {
  const float* segments[most_segments];  // the first position's runs; null in the padding
  Index segment_count, length, input_step;
  const float* weights;  // packed
  Epilogue epilogue;
  float* y;
  Index outputs, output_step;
  mutable const float* ahead = nullptr;  // weights for later, of which each tile fetches `pace` cache lines
  const float* ahead_end = nullptr;
  Index pace = 0;
  bool fetches_inputs = false;  // of one segment, if they are not in the cache yet
};

void compute_strips(const Line& line, Index begin, Index end);

}  // namespace regluon::REGLUON_ISA
