#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

// Words of four bytes, unsigned in the data and signed in the weights: VNNI. The instruction is written out, so that the
// compiler never uses it on its own. The baseline emulates it, which lets any machine test this path.
REGLUON_INLINE void add_quads(Sums& sums, Words x, const Sums& weights) {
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

// Zen has four pipes that add and only two that multiply, so this keeps them busier: Zen 3 gains 7% on long sums.
REGLUON_INLINE void add_crossed(Sums& sums, Words x0, Words x1, const Sums& w0, const Sums& w1) {
#ifdef __AVX2__
  Words first, second;
  asm("vpaddw %8, %2, %4\n\tvpaddw %6, %3, %5\n\tvpaddw %9, %2, %2\n\tvpaddw %7, %3, %3\n\t"
      "vpmaddwd %5, %4, %4\n\tvpmaddwd %3, %2, %2\n\tvpaddd %4, %0, %0\n\tvpaddd %2, %1, %1"
      : "+v"(sums.half[0]), "+v"(sums.half[1]), "+&v"(x0), "+&v"(x1), "=&v"(first), "=&v"(second)
      : "v"(w0.half[0]), "v"(w0.half[1]), "v"(w1.half[0]), "v"(w1.half[1]));
#else
  REGLUON_UNROLL for (int h = 0; h < 2; ++h)
    sums.half[h] += multiply_pairs(Words(Shorts(x0) + Shorts(w1.half[h])), Words(Shorts(x1) + Shorts(w0.half[h])));
#endif
}

template <Int8Products products, int Rows>
REGLUON_INLINE void multiply_tile(const SliceProduct& product, Index row, std::uintptr_t& ahead, Index pace) {
  constexpr bool is_crossed = products == Int8Products::crossed_pairs;
  const Index pitch = product.pitch;
  const Byte *x = product.x + row * pitch, *weights = product.weights;
  Sums sums[Rows];
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
    REGLUON_UNROLL for (int h = 0; h < 2; ++h) sums[r].half[h] = product.start.half[h] - (is_crossed ? product.excess[row + r] : 0);
  const auto word = [&](int r, int index) REGLUON_INLINE_LAMBDA { return Words{} + read_bits<std::uint32_t>(x + r * pitch + 4 * index, Whole{}); };
  const auto step = [&](int index) REGLUON_INLINE_LAMBDA {
    const Sums column = load_sums(weights + index * sizeof(Sums));
    REGLUON_UNROLL for (int r = 0; r < Rows; ++r) {
      if constexpr (products == Int8Products::quads) add_quads(sums[r], word(r, index), column);
      else add_pairs(sums[r], word(r, index), column);
    }
  };
  for (const Byte* end = x + product.words / 2 * 8; x != end; x += 8, weights += 2 * sizeof(Sums)) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead), 0, 2), ahead += pace;
    if constexpr (is_crossed) {
      const Sums first = load_sums(weights), second = load_sums(weights + sizeof(Sums));
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r) add_crossed(sums[r], word(r, 0), word(r, 1), first, second);
    } else {
      step(0), step(1);
    }
  }
  if (!is_crossed && product.words % 2) step(0);
  Sums* const target = product.sums + row;
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) target[r].half[0] = sums[r].half[0], target[r].half[1] = sums[r].half[1];
}

template <Int8Products products>
void multiply(const SliceProduct& product) {
  constexpr int most = rows_of(products);
  // The next slice is fetched evenly over all the tiles.
  std::uintptr_t ahead = std::uintptr_t(product.weights) + greatest(product.words * sizeof(Sums), 2048);
  const Index rows = product.rows, pace = divide_up(2 * sizeof(Sums), divide_up(rows, most));
  Index row = 0;
  for (; rows - row >= most - 1; row += most) multiply_tile<products, most>(product, row, ahead, pace);
  if constexpr (most > 4)
    if (rows - row >= 3) multiply_tile<products, 4>(product, row, ahead, pace), row += 4;
  if (row < rows) multiply_tile<products, 2>(product, row, ahead, pace);
}

}  // namespace

Index int8_slice() { return slice; }

void find_excess(const Byte* x, Index rows, Index pitch, Index words, std::uint32_t* excess) {
  using Longs = std::uint64_t __attribute__((vector_size(vector_bytes)));
  for (Index row = 0; row < rows; ++row, x += pitch) {
    Words sums{};
    for (Index at = 0; at < words; at += width) {
      const Words own = read_bits<Words>(x + 4 * at, Whole{});
      sums += multiply_pairs(own, Words(Longs(own) >> 32));
    }
    std::uint32_t total = 0;
    REGLUON_UNROLL for (Index lane = 0; lane < width; lane += 2) total += sums[lane];
    excess[row] = total;
  }
}

void multiply_slice(Int8Products products, const SliceProduct& product) {
  if (products == Int8Products::quads) multiply<Int8Products::quads>(product);
  else if (products == Int8Products::pairs) multiply<Int8Products::pairs>(product);
  else multiply<Int8Products::crossed_pairs>(product);
}

}  // namespace regluon::REGLUON_ISA
