// Copies float32 images between the row-major and the channels-last order.
#pragma once

#include "runtime.h"

namespace regluon {

struct ImageShape { Index batch, channels, height, width; };

// The target has a border of zeros: `pad_height` rows above and below, and `pad_width` columns on either side.
REGLUON_KERNEL(void to_channels_last(const float* source, ImageShape shape, Index pad_height, Index pad_width, float* target))
REGLUON_KERNEL(void to_row_major(const float* source, ImageShape shape, float* target))

// The same for a run of pixels, on the calling thread. The planes of the row-major side are `plane` floats apart.
REGLUON_KERNEL(void planes_to_pixels(const float* source, Index plane, Index channels, Index pixels, float* target))
REGLUON_KERNEL(void pixels_to_planes(const float* source, Index plane, Index channels, Index pixels, float* target))

}  // namespace regluon
