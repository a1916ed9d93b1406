#include "kernels/prediction.h"

#include "kernels/elementary.h"
#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index pooled_channels = 4 * width;  // side by side, so that their sums do not wait for each other

// Calls body(offset, Fixed<vectors>, span) for runs of four whole vectors, and then for each that is left.
template <class Body>
REGLUON_INLINE void for_each_run(Index count, const Body& body) {
  Index at = 0;
  for (; at + pooled_channels <= count; at += pooled_channels) body(at, Fixed<4>{}, Whole{});
  for_each_vector<float>(count - at, [&](Index offset, auto span) REGLUON_INLINE_LAMBDA { body(at + offset, Fixed<1>{}, span); });
}

template <bool Maximum>
void pool_row(const Pooling& call, const float* image, Index pitch, Index row, Index channels, float* y, Index y_pitch) {
  const PoolingAxis &v = call.vertical, &h = call.horizontal;
  const Index start = row * v.stride - v.pad, top = greatest(start, 0), bottom = least(start + v.kernel, v.input);
  for (Index column = 0; column < h.output; ++column, y += y_pitch) {
    const Index first = column * h.stride - h.pad, left = greatest(first, 0), right = least(first + h.kernel, h.input);
    const Index padded = least(v.kernel, v.input + v.pad - start) * least(h.kernel, h.input + h.pad - first);
    const float divisor = call.kind == PoolingKind::mean ? (bottom - top) * (right - left) : call.kind == PoolingKind::sum ? 1 : padded;
    for_each_run(channels, [&](Index channel, auto count, auto span) REGLUON_INLINE_LAMBDA {
      constexpr int vectors = decltype(count)::value;
      Floats results[vectors], parts[vectors] = {};
      REGLUON_UNROLL for (int k = 0; k < vectors; ++k) results[k] = Maximum ? broadcast(-__builtin_inff()) : Floats{};
      for (Index line = top; line < bottom; ++line) {
        const float* at = image + (line * h.input + left) * pitch + channel;
        for (Index position = left; position < right; ++position, at += pitch)
          REGLUON_UNROLL for (int k = 0; k < vectors; ++k) {
            const Floats values = load(at + k * width, span);
            if constexpr (Maximum)  // all ones is a NaN too
              results[k] = values > results[k] ? values : results[k], parts[k] = Floats(Words(parts[k]) | Words(values != values));
            else
              parts[k] += values;
          }
        if constexpr (!Maximum) {  // summing line by line keeps large windows accurate
          REGLUON_UNROLL for (int k = 0; k < vectors; ++k) results[k] += parts[k], parts[k] = Floats{};
        }
      }
      REGLUON_UNROLL for (int k = 0; k < vectors; ++k)
        store(y + channel + k * width, Maximum ? Floats(Words(results[k]) | Words(parts[k])) : results[k] / divisor, span);
    });
  }
}

REGLUON_INLINE float sum_of_lanes(Floats values) { return float(total(widen(values))); }

template <int Rows, int Units>
void multiply_rows(const FewRows& call, Index row, Index unit) {
  const Index features = call.features;
  const float *const x = call.x + row * features, *const weight = call.weight + unit * features;
  Floats sums[Rows][Units] = {};
  for_each_vector<float>(features, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
    REGLUON_UNROLL for (int u = 0; u < Units; ++u) {
      const Floats factors = load(weight + u * features + at, span);
      prefetch_element(weight, (u + Units) * features + at);
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r) sums[r][u] = multiply_add(load(x + r * features + at, span), factors, sums[r][u]);
    }
  });
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
    REGLUON_UNROLL for (int u = 0; u < Units; ++u)
      call.y[(row + r) * call.units + unit + u] = sum_of_lanes(sums[r][u]) + (call.bias ? call.bias[unit + u] : 0);
}

}  // namespace

void pool_images(const Pooling& call, const float* x, Index x_pitch, float* y, Index y_pitch) {
  const Index rows = call.batch * call.vertical.output, plane = call.vertical.input * call.horizontal.input;
  // With few rows, as in a global pooling, the threads share out the channels.
  const Index share = rows >= thread_count() ? call.channels : round_up(divide_up(call.channels, thread_count()), pooled_channels);
  const Index parts = divide_up(call.channels, share);
  parallel_for(rows * parts, [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index row = task / parts, channel = task % parts * share;
      (call.kind == PoolingKind::maximum ? pool_row<true> : pool_row<false>)(
          call, x + row / call.vertical.output * plane * x_pitch + channel, x_pitch, row % call.vertical.output,
          least(share, call.channels - channel), y + row * call.horizontal.output * y_pitch + channel, y_pitch);
    }
  });
}

void dense_of_few_rows(const FewRows& call) {
  constexpr int most_rows = 3, most_units = 4;
  parallel_for(divide_up(call.units, most_units), [&](Index begin, Index end) {
    for (Index unit = begin * most_units, last = least(end * most_units, call.units), units; unit < last; unit += units) {
      units = last - unit < most_units ? 1 : most_units;
      for (Index row = 0; row < call.rows; row += most_rows)
        with_fixed<most_rows>(call.rows - row, [&](auto rows) {
          (units == 1 ? multiply_rows<rows.value, 1> : multiply_rows<rows.value, most_units>)(call, row, unit);
        });
    }
  });
}

void softmax_of_rows(const float* x, Index rows, Index columns, float* y) {
  parallel_for(rows, [&](Index begin, Index end) {
    for (Index start = begin * columns; start < end * columns; start += columns) {
      const float* const source = x + start;
      Floats peaks = broadcast(-__builtin_inff());
      for_each_vector<float>(columns, [&](Index at, auto span) {
        const Floats values = within(span, load(source + at, span), peaks);
        peaks = values > peaks ? values : peaks;
      });
      float peak = peaks[0];
      REGLUON_UNROLL for (int lane = 1; lane < width; ++lane) peak = peaks[lane] > peak ? peaks[lane] : peak;
      Wide<Floats> sums{};
      for_each_vector<float>(columns, [&](Index at, auto span) {
        const Floats powers = within(span, exponential(load(source + at, span) - peak), Floats{});
        const Wide<Floats> wide = widen(powers);
        for_each_part<Floats>([&](int part) { sums.part[part] += wide.part[part]; });
        store(y + start + at, powers, span);
      });
      const float scale = float(1 / total(sums));
      for_each_vector<float>(columns, [&](Index at, auto span) { store(y + start + at, load(y + start + at, span) * scale, span); });
    }
  });
}

}  // namespace regluon::REGLUON_ISA
