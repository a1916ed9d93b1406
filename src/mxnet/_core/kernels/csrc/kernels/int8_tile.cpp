#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

// Words of four bytes, unsigned in the data and signed in the weights: VNNI. The instruction is written out, so that the
// compiler never uses it on its own. The baseline emulates it, which lets any machine test this path.
struct Quads {
  static REGLUON_INLINE void add(Sums& sums, Words x, const Sums& weights) {
    REGLUON_UNROLL for (int h = 0; h < 2; ++h) {
#if defined(__AVX512F__)
      asm("vpdpbusd %2, %1, %0" : "+v"(sums.half[h]) : "v"(x), "v"(weights.half[h]));
#elif defined(__AVX2__) && defined(REGLUON_AVX_VNNI)
      asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.half[h]) : "x"(x), "x"(weights.half[h]));
#else
      for (int shift = 0; shift < 32; shift += 8) sums.half[h] += (x << shift >> 24) * Words(Ints(weights.half[h] << shift) >> 24);
#endif
    }
  }
};

template <class Products, int Rows>
REGLUON_INLINE void multiply_tile(const Byte* x, Index pitch, Index words, const Byte* weights, Sums* target,
                                  std::uintptr_t& ahead, Index pace) {
  Sums sums[Rows];
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) sums[r].half[0] = Words{}, sums[r].half[1] = Words{};
  const auto step = [&]() REGLUON_INLINE_LAMBDA {
    const Sums column{{read_bits<Words>(weights, Whole{}), read_bits<Words>(weights + vector_bytes, Whole{})}};
    REGLUON_UNROLL for (int r = 0; r < Rows; ++r) Products::add(sums[r], Words{} + read_bits<std::uint32_t>(x + r * pitch, Whole{}), column);
    x += 4, weights += sizeof(Sums);
  };
  for (; words >= 2; words -= 2) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2), ahead += pace;
    step(), step();
  }
  if (words) step();
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) target[r].half[0] = sums[r].half[0], target[r].half[1] = sums[r].half[1];
}

template <class Products>
void multiply(const SliceProduct& product) {
  const Index pitch = product.pitch, words = product.words;
  // The next slice is fetched evenly over all the tiles.
  std::uintptr_t ahead = std::uintptr_t(product.weights) + greatest(words * sizeof(Sums), 2048);
  const Index pace = divide_up(2 * sizeof(Sums), divide_up(product.rows, most_rows));
  for (Index row = 0; row < product.rows;) {
    const Byte* x = product.x + row * pitch;
    Sums* sums = product.sums + row;
    const Index left = product.rows - row;
    if (left >= most_rows - 1) multiply_tile<Products, most_rows>(x, pitch, words, product.weights, sums, ahead, pace), row += most_rows;
    else if (left >= 3) multiply_tile<Products, 4>(x, pitch, words, product.weights, sums, ahead, pace), row += 4;
    else multiply_tile<Products, 2>(x, pitch, words, product.weights, sums, ahead, pace), row += 2;
  }
}

}  // namespace

Index int8_slice() { return slice; }

void multiply_slice(Int8Products products, const SliceProduct& product) {
  products == Int8Products::quads ? multiply<Quads>(product) : multiply<Pairs>(product);
}

}  // namespace regluon::REGLUON_ISA
