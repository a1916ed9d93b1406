// Greedy non-maximum suppression of float32 boxes (left, top, right, bottom), which come best first.
#pragma once

#include "runtime.h"

namespace regluon {

struct Suppression {
  const float* boxes;    // (images, count, 4)
  const float* classes;  // (images, count)
  float* alive;          // (images, count): not 0 for the boxes that take part, and afterwards for the survivors
  Index images, count;
  Index limit;  // of survivors in an image
  float threshold;
  bool inclusive;  // an overlap equal to the threshold suppresses too
  float margin;    // added to every length
};

REGLUON_KERNEL(void suppress(const Suppression& task))

}  // namespace regluon
