#include "kernels/strips.h"

namespace regluon::REGLUON_ISA {
namespace {

// One column of tiles, for the positions from `begin` to `end`.
template <int Rows, int Vectors, class Span>
__attribute__((noinline)) void compute_column(const Line& line, Index begin, Index end, Index column, Span span) {
  const Index input_step = line.input_step, output_step = line.output_step;
  const float* const panel = line.weights + column / slice * slice * line.segment_count * line.length + column % slice;
  const float* const bias = line.epilogue.bias;
  // Each column fetches its share of the next strip's inputs.
  const Index share = line.fetches_inputs ? divide_up(Rows * input_step, divide_up(line.outputs, slice)) : 0;
  for (Index position = begin; position < end; position += Rows) {
    for (Index at = 0, next = (position + strip_rows) * input_step + column / slice * share; at < share; at += line_floats)
      prefetch_element(line.segments[0], next + at);
    for (Index lines = line.pace; lines > 0 && line.ahead < line.ahead_end; --lines, line.ahead += line_floats)
      prefetch_element(line.ahead, 0);
    Floats sums[Rows][Vectors];
    REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) {
      const Floats shift = bias ? load(bias + column + v * width, span) : Floats{};
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r) sums[r][v] = shift;
    }
    for (Index segment = 0; segment < line.segment_count; ++segment) {
      if (!line.segments[segment]) continue;
      const float* x = line.segments[segment] + position * input_step;
      const float* weights = panel + segment * line.length * slice;
      _Pragma("GCC unroll 2") for (const float* const last = x + line.length; x != last; ++x, weights += slice) {
        Floats columns[Vectors];
        REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) columns[v] = load(weights + v * width, Whole{});
        REGLUON_UNROLL for (int r = 0; r < Rows; ++r) {
          const Floats factor = broadcast(x[r * input_step]);
          REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) sums[r][v] = multiply_add(factor, columns[v], sums[r][v]);
        }
      }
    }
    const Index first = position * output_step + column;
    if (const float* const addend = static_cast<const float*>(line.epilogue.addend)) {
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
        REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) sums[r][v] += load(addend + first + r * output_step + v * width, span);
    }
    const Floats low = broadcast(line.epilogue.low), high = broadcast(line.epilogue.high);
    float* const y = line.y + first;
    REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
      REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) {
        if (v * width % line_floats == 0) prefetch_element(y, (r + strip_rows) * output_step + v * width);
        store(y + r * output_step + v * width, clamp(sums[r][v], low, high), span);
      }
  }
}

template <int Rows>
void compute_columns(const Line& line, Index begin, Index end) {
  for (Index left = 0, vectors; left < line.outputs; left += greatest(vectors, 1) * width) {
    vectors = least(tile_columns, line.outputs - left) / width;
    if (vectors == 0) compute_column<Rows, 1>(line, begin, end, left, Part{line.outputs - left});
    else with_fixed<tile_vectors>(vectors, [&](auto whole) { compute_column<Rows, whole.value>(line, begin, end, left, Whole{}); });
  }
}

}  // namespace

void compute_strips(const Line& line, Index begin, Index end) {
  const Index rest = (end - begin) % tile_rows, whole = end - rest;
  for (; begin < whole; begin += strip_rows) compute_columns<tile_rows>(line, begin, least(begin + strip_rows, whole));
  if (rest) with_fixed<tile_rows - 1>(rest, [&](auto rows) { compute_columns<rows.value>(line, whole, end); });
}

}  // namespace regluon::REGLUON_ISA
