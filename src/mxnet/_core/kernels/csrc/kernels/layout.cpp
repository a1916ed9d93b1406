#include "kernels/layout.h"

#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index run_pixels = 256;  // long enough to stream from each plane, and short enough to stay cached

// Vector number `Number` of the three that hold the same pixels with their three colours side by side.
template <int Number, int... Lane>
REGLUON_INLINE Floats mix_colours(Floats red, Floats green, Floats blue, std::integer_sequence<int, Lane...>) {
  constexpr int lanes = width, first = Number * lanes;
#ifdef __clang__
  const Floats two = __builtin_shufflevector(red, green, ((first + Lane) / 3 + (first + Lane) % 3 % 2 * lanes)...);
  return __builtin_shufflevector(two, blue, ((first + Lane) % 3 == 2 ? lanes + (first + Lane) / 3 : Lane)...);
#else
  const Floats two = __builtin_shuffle(red, green, Words{((first + Lane) / 3 + (first + Lane) % 3 % 2 * lanes)...});
  return __builtin_shuffle(two, blue, Words{((first + Lane) % 3 == 2 ? lanes + (first + Lane) / 3 : Lane)...});
#endif
}

void colours_to_pixels(const float* source, Index plane, Index pixels, float* target) {
  constexpr auto all_lanes = std::make_integer_sequence<int, width>{};
  Index pixel = 0;
  for (; pixel + width <= pixels; pixel += width, target += 3 * width) {
    const float* at = source + pixel;
    const Floats red = load(at, Whole{}), green = load(at + plane, Whole{}), blue = load(at + 2 * plane, Whole{});
    store(target, mix_colours<0>(red, green, blue, all_lanes), Whole{});
    store(target + width, mix_colours<1>(red, green, blue, all_lanes), Whole{});
    store(target + 2 * width, mix_colours<2>(red, green, blue, all_lanes), Whole{});
  }
  for (; pixel < pixels; ++pixel)
    for (Index colour = 0; colour < 3; ++colour) *target++ = source[colour * plane + pixel];
}

// Calls body(image, first pixel, count) for runs that cover all images.
template <class Body>
void for_each_run(ImageShape shape, const Body& body) {
  const Index plane = shape.height * shape.width, runs = divide_up(plane, run_pixels);
  parallel_for(shape.batch * runs, [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index first = task % runs * run_pixels;
      body(task / runs, first, least(run_pixels, plane - first));
    }
  });
}

}  // namespace

void planes_to_pixels(const float* source, Index plane, Index channels, Index pixels, float* target) {
  if (channels == 1) return copy_floats(source, pixels, target);
  if (channels == 3) return colours_to_pixels(source, plane, pixels, target);
  transpose(source, plane, channels, pixels, [=](Index pixel, Index channel, Floats values) REGLUON_INLINE_LAMBDA {
    prefetch_element(target, (pixel + width) * channels + channel);
    store_up_to(target + pixel * channels + channel, values, channels - channel);
  });
}

void pixels_to_planes(const float* source, Index plane, Index channels, Index pixels, float* target) {
  // A few planes at a time, because the hardware follows only so many streams of writes.
  for (Index first = 0; first < channels; first += line_floats)
    transpose(source + first, channels, pixels, least(line_floats, channels - first),
              [=](Index channel, Index pixel, Floats values) REGLUON_INLINE_LAMBDA {
                const Index at = (first + channel) * plane + pixel;
                prefetch_element(target, at + 2 * line_floats);
                store_up_to(target + at, values, pixels - pixel);
              });
}

void to_channels_last(const float* source, ImageShape shape, Index pad_height, Index pad_width, float* target) {
  const Index channels = shape.channels, plane = shape.height * shape.width;
  if (pad_height == 0 && pad_width == 0)
    return for_each_run(shape, [&](Index image, Index first, Index pixels) {
      planes_to_pixels(source + image * channels * plane + first, plane, channels, pixels,
                       target + (image * plane + first) * channels);
    });
  const Index rows = shape.height + 2 * pad_height, margin = pad_width * channels;
  const Index length = shape.width * channels + 2 * margin;
  parallel_for(shape.batch * rows, [&](Index begin, Index end) {
    for (Index index = begin; index < end; ++index) {
      float* line = target + index * length;
      if (const Index row = index % rows - pad_height; row < 0 || row >= shape.height) {
        zero_floats(line, length);
      } else {
        zero_floats(line, margin);
        planes_to_pixels(source + index / rows * channels * plane + row * shape.width, plane, channels, shape.width,
                         line + margin);
        zero_floats(line + length - margin, margin);
      }
    }
  });
}

void to_row_major(const float* source, ImageShape shape, float* target) {
  const Index channels = shape.channels, plane = shape.height * shape.width;
  for_each_run(shape, [&](Index image, Index first, Index pixels) {
    pixels_to_planes(source + (image * plane + first) * channels, plane, channels, pixels,
                     target + image * channels * plane + first);
  });
}

}  // namespace regluon::REGLUON_ISA
