// The whole of the operator box_nms, for float32 rows with boxes as corners.
#pragma once

#include "runtime.h"

namespace regluon {

struct BoxNms {
  Index images, count, fields;
  Index coordinates, score, id;  // fields; there is no id if it is negative
  Index most;                    // boxes that take part
  float overlap, least_score, background;
  bool across_classes;
};

void box_nms(const BoxNms& task, const float* x, float* y);

}  // namespace regluon
