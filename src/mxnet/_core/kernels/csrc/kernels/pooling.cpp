// A vector holds neighbouring channels. Row-major images are transposed in the cache, a few planes at a time.
#include "kernels/pooling.h"

#include "kernels/layout.h"
#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index group = 16;  // planes per transposition; the same for all instruction sets, as it orders `positions`

REGLUON_INLINE Index count_of(Whole) { return width; }
REGLUON_INLINE Index count_of(Part part) { return part.count; }

template <class Span>
REGLUON_INLINE Words load_bytes(const std::uint8_t* at, Span span) {
#if defined(__AVX512F__)
  return Words(_mm512_maskz_cvtepu8_epi32(0xffff, _mm_maskz_loadu_epi8((1u << count_of(span)) - 1, at)));
#elif defined(__AVX2__)
  long long bytes = 0;
  __builtin_memcpy(&bytes, at, count_of(span));
  return Words(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)));
#else
  Words words{};
  for (Index lane = 0; lane < count_of(span); ++lane) words[lane] = at[lane];
  return words;
#endif
}

template <class Span>
REGLUON_INLINE void store_bytes(std::uint8_t* at, Words words, Span span) {
#if defined(__AVX512F__)
  _mm512_mask_cvtepi32_storeu_epi8(at, (1u << count_of(span)) - 1, __m512i(words));
#elif defined(__AVX2__)
  const __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128(__m256i(words)), _mm256_extracti128_si256(__m256i(words), 1));
  const long long bytes = _mm_cvtsi128_si64(_mm_packus_epi16(halves, halves));
  __builtin_memcpy(at, &bytes, count_of(span));
#else
  for (Index lane = 0; lane < count_of(span); ++lane) at[lane] = std::uint8_t(words[lane]);
#endif
}

// A window along one axis. It starts at `start`, and covers the image from `begin` to `end`.
struct Window {
  Index start, begin, end, divisor;

  REGLUON_INLINE Window(PoolingKind kind, const PoolingAxis& axis, Index output)
      : start(output * axis.stride - axis.pad), begin(greatest(start, 0)), end(least(start + axis.kernel, axis.input)),
        divisor(kind == PoolingKind::mean          ? end - begin
                : kind == PoolingKind::padded_mean ? least(axis.kernel, axis.input + axis.pad - start)
                                                   : 1) {}
};

// One row of the output, from a channels-last image. `positions` belongs to that row.
template <class Stored>
void pool_row(const Pooling call, Index channels, const Stored* image, Index row, Stored* y, std::uint8_t* positions) {
  const Window down(call.kind, call.vertical, row);
  const Index line = call.horizontal.input * channels, ahead = call.vertical.stride * line;
  for (Index column = 0; column < call.horizontal.output; ++column) {
    const Window across(call.kind, call.horizontal, column);
    for_each_vector<float>(channels, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
      const auto for_each_element = [&](const auto& use, const auto& end_line) REGLUON_INLINE_LAMBDA {
        for (Index top = down.begin; top < down.end; ++top) {
          Index at = top * line + across.begin * channels + channel;
          Words position = Words{} + std::uint32_t((top - down.start) * call.horizontal.kernel + across.begin - across.start);
          for (Index left = across.begin; left < across.end; ++left, at += channels, position += 1) {
            prefetch_element(image, at + ahead);
            use(load(image + at, span), position);
          }
          end_line();
        }
      };
      const Index out = column * channels + channel;
      Floats result{};
      if (call.kind == PoolingKind::maximum) {
        result = broadcast(-__builtin_inff());
        const Index first = (down.begin - down.start) * call.horizontal.kernel + across.begin - across.start;
        Words winner = Words{} + std::uint32_t(first);
        for_each_element([&](Floats values, Words position) REGLUON_INLINE_LAMBDA {
          winner = values > result ? position : winner, result = values > result ? values : result;
          winner = values != values ? position : winner, result = values != values ? values : result;
        }, [] {});
        if (positions) store_bytes(positions + out, winner, span);
      } else if (call.kind == PoolingKind::recorded) {
        const Words winner = load_bytes(positions + out, span);
        for_each_element([&](Floats values, Words position) REGLUON_INLINE_LAMBDA {
          result = position == winner ? values : result;
        }, [] {});
      } else {
        Floats part{};  // summing line by line keeps large windows accurate
        for_each_element([&](Floats values, Words) REGLUON_INLINE_LAMBDA { part += values; },
                         [&]() REGLUON_INLINE_LAMBDA { result += part, part = Floats{}; });
        result /= float(down.divisor * across.divisor);
      }
      store(y + out, result, span);
    });
  }
}

// One row of the input's gradient. `dy` and `positions` belong to the whole channels-last image.
template <class Stored>
void spread_row(const Pooling call, Index channels, const Stored* dy, const std::uint8_t* positions, Index row, float* dx) {
  const PoolingAxis &vertical = call.vertical, &horizontal = call.horizontal;
  const Index line = horizontal.input * channels;
  zero_floats(dx, line);
  const Index first = divide_up(greatest(row + vertical.pad - vertical.kernel + 1, 0), vertical.stride);
  for (Index top = first; top < least((row + vertical.pad) / vertical.stride + 1, vertical.output); ++top) {
    const Window down(call.kind, vertical, top);
    for (Index column = 0; column < horizontal.output; ++column) {
      const Window across(call.kind, horizontal, column);
      for_each_vector<float>(channels, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
        const Index out = (top * horizontal.output + column) * channels + channel;
        Floats gradient = load(dy + out, span);
        Words winner{}, position{};
        if (positions) {
          winner = load_bytes(positions + out, span);
          position += std::uint32_t((row - down.start) * horizontal.kernel + across.begin - across.start);
        } else {
          gradient /= float(down.divisor * across.divisor);
        }
        const Words step = Words{} + std::uint32_t(positions != nullptr);
        for (Index at = across.begin * channels + channel; at < across.end * channels; at += channels, position += step) {
          prefetch_element(dx, at + line);
          store(dx + at, load(dx + at, span) + (position == winner ? gradient : Floats{}), span);
        }
      });
    }
  }
}

std::uint8_t* positions_at(const Pooling& call, Index offset) { return call.positions ? call.positions + offset : nullptr; }

// The gradient of channels-last images. A row of bfloat16 is summed in float32 first.
template <class Stored>
void spread_images(const Pooling& call, const Stored* dy, Stored* dx) {
  const Index rows = call.vertical.input, line = call.horizontal.input * call.channels, all = call.batch * rows;
  const Index threads = least(thread_count(), all), room = is_paired<Stored> ? round_up(line, line_floats) : 0;
  auto* const lines = static_cast<float*>(workspace(threads * room * sizeof(float)));
  parallel_for(threads, [&](Index thread, Index end) {
    for (Index index = cut(all, threads, thread); index < cut(all, threads, end); ++index) {
      const Index image = index / rows * call.vertical.output * call.horizontal.output * call.channels;
      Stored* const target = dx + index * line;
      float* const sums = is_paired<Stored> ? lines + thread * room : reinterpret_cast<float*>(target);
      spread_row(call, call.channels, dy + image, positions_at(call, image), index % rows, sums);
      if constexpr (is_paired<Stored>)
        for_each_vector<float>(line, [&](Index at, auto span) { store_sums(target + at, load(sums + at, span), span); });
    }
  });
}

// Calls body(first plane, planes, source, target) on channels-last copies of groups of row-major planes.
template <class Body>
void for_each_group(const Pooling& call, const void* source, Index source_plane, void* target, Index target_plane,
                    const Body& body) {
  const Index all = call.batch * call.channels, threads = least(thread_count(), divide_up(all, group));
  const Index room = group * (source_plane + target_plane);
  auto* copies = static_cast<float*>(workspace(threads * room * sizeof(float)));
  parallel_for(threads, [&](Index thread, Index end) {
    float *read = copies + thread * room, *written = read + group * source_plane;
    const Index groups = divide_up(all, group), last = least(cut(groups, threads, end) * group, all);
    for (Index first = cut(groups, threads, thread) * group; first < last; first += group) {
      const Index planes = least(group, all - first);
      planes_to_pixels(static_cast<const float*>(source) + first * source_plane, source_plane, planes, source_plane, read);
      body(first, planes, read, written);
      pixels_to_planes(written, target_plane, planes, target_plane, static_cast<float*>(target) + first * target_plane);
    }
  });
}

}  // namespace

void pooling_forward(const Pooling& call, const void* x, void* y) {
  const Index rows = call.vertical.output, columns = call.horizontal.output, channels = call.channels;
  const Index plane = call.vertical.input * call.horizontal.input;
  if (call.channels_last)
    return with_image_type(call.dtype, [&](auto element) {
      using Stored = decltype(element);
      parallel_for(call.batch * rows, [&](Index begin, Index end) {
        for (Index index = begin; index < end; ++index)
          pool_row(call, channels, static_cast<const Stored*>(x) + index / rows * plane * channels, index % rows,
                   static_cast<Stored*>(y) + index * columns * channels, positions_at(call, index * columns * channels));
      });
    });
  for_each_group(call, x, plane, y, rows * columns, [&](Index first, Index planes, const float* image, float* pooled) {
    for (Index row = 0; row < rows; ++row)
      pool_row(call, planes, image, row, pooled + row * columns * planes,
               positions_at(call, (first * rows + row * planes) * columns));
  });
}

void pooling_backward(const Pooling& call, const void* dy, void* dx) {
  const Index rows = call.vertical.input, columns = call.horizontal.input;
  const Index plane = call.vertical.output * call.horizontal.output;
  if (call.channels_last)
    return with_image_type(call.dtype, [&](auto element) {
      spread_images(call, static_cast<const decltype(element)*>(dy), static_cast<decltype(element)*>(dx));
    });
  for_each_group(call, dy, plane, dx, rows * columns, [&](Index first, Index planes, const float* pooled, float* image) {
    for (Index row = 0; row < rows; ++row)
      spread_row(call, planes, pooled, positions_at(call, first * plane), row, image + row * columns * planes);
  });
}

}  // namespace regluon::REGLUON_ISA
