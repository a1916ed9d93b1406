#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

template <class Stored, int Rows, int Vectors>
__attribute__((noinline)) void multiply_tile(const Product& product, Index top, Index left, Lookahead& ahead) {
  const float* a[Rows];
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) a[r] = product.a + (top + r) * product.a_row_step;
  // Starting from zero and adding c last keeps the rounding error of a long sum small.
  Floats sums[Rows][Vectors] = {};
  accumulate<Stored>(sums, a, product.a_depth_step, product.b + left, product.b_step, product.depth, ahead);
  const Index step = product.c_step;
  float* const c = product.c + top * step + left;
  if (product.add) {
    REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
      REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) sums[r][v] += load(c + r * step + v * width, Whole{});
  }
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
    REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) store(c + r * step + v * width, sums[r][v], Whole{});
}

template <class Stored>
void multiply_tiles(const Product& product, Lookahead& ahead) {
  for (Index left = 0; left < product.columns; left += tile_columns)
    with_fixed<tile_vectors>(divide_up(product.columns - left, width), [&](auto vectors) {
      for (Index top = 0, rows; top < product.rows; top += rows) {
        // A tile of one or two rows cannot keep the multipliers busy, so the last two tiles share their rows.
        const Index rest = product.rows - top;
        rows = rest <= tile_rows ? rest : rest < tile_rows + 3 ? rest / 2 : tile_rows;
        with_fixed<tile_rows>(
            rows, [&](auto fixed) { multiply_tile<Stored, fixed.value, decltype(vectors)::value>(product, top, left, ahead); });
      }
    });
}

}  // namespace

void multiply(const Product& product, Lookahead& ahead) {
  with_image_type(product.dtype, [&](auto element) { multiply_tiles<decltype(element)>(product, ahead); });
}

}  // namespace regluon::REGLUON_ISA
