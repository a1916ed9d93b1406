// The register tile under every matrix product here, with prefetching, and the transposition that feeds it.
#pragma once

#include <initializer_list>
#include <utility>

#include "kernels/pairs.h"

#define REGLUON_UNROLL _Pragma("GCC unroll 16")

namespace regluon::REGLUON_ISA {

constexpr Index width = lanes<float>;
constexpr Index line_floats = 16;

// The sums of a tile stay in registers: 24 of 32, or 12 of 16.
constexpr int tile_rows = 6;
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int tile_vectors = 4;
#else
constexpr int tile_vectors = 2;
#endif
constexpr Index tile_columns = tile_vectors * width;
constexpr Index piece = 8;  // steps of a product between two rounds of prefetching

constexpr Index greatest(Index a, Index b) { return a > b ? a : b; }
constexpr Index round_up(Index a, Index b) { return divide_up(a, b) * b; }

// Where part `index` of `parts` nearly equal ones begins.
constexpr Index cut(Index total, Index parts, Index index) { return total * index / parts; }

REGLUON_INLINE Floats load_up_to(const float* at, Index count) {
  return count >= width ? load(at, Whole{}) : load(at, Part{count});
}
REGLUON_INLINE void store_up_to(float* at, Floats values, Index count) {
  count >= width ? store(at, values, Whole{}) : store(at, values, Part{count});
}
REGLUON_INLINE void copy_floats(const float* source, Index count, float* target) {
  for_each_vector<float>(count, [&](Index at, auto span) { store(target + at, load(source + at, span), span); });
}
REGLUON_INLINE void add_floats(const float* source, Index count, float* target) {
  for_each_vector<float>(
      count, [&](Index at, auto span) { store(target + at, load(target + at, span) + load(source + at, span), span); });
}
REGLUON_INLINE void zero_floats(float* target, Index count) {
  for_each_vector<float>(count, [&](Index at, auto span) { store(target + at, Floats{}, span); });
}

// Memory that the next stretch of work needs. It is fetched a few lines at a time during the present one, because a
// burst of prefetches stalls the core as long as the misses would.
class Lookahead {
 public:
  // `runs` runs of `length` elements, `step` apart. They may lie beyond the array: a prefetch never faults.
  template <class Stored>
  void add(const Stored* array, Index offset, Index length, Index runs = 1, Index step = 0) {
    if (!array || length <= 0 || runs <= 0) return;
    if (step == length) length *= runs, runs = 1;
    const Index lines = divide_up(length * sizeof(Stored), 64);
    regions_[count_++] = {std::uintptr_t(array) + offset * sizeof(Stored), lines, runs, step * Index(sizeof(Stored))};
    lines_ += lines * runs;
  }

  void spread_over(Index pieces, Index most = 8) { pace_ = least(divide_up(lines_, greatest(pieces, 1)), most); }

  REGLUON_INLINE void advance() {
    if (!pace_) return;
    if (const std::uintptr_t stop = at_ + pace_ * 64; stop <= end_) {  // the usual case, with its cursor in a register
      for (std::uintptr_t at = at_; at < stop; at += 64) __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);
      return void(at_ = stop);
    }
    for (Index quota = pace_; quota > 0; --quota, at_ += 64) {
      if (at_ == end_) {
        if (current_ == count_) return void(pace_ = 0);
        Region& region = regions_[current_];
        at_ = region.start, end_ = at_ + region.lines * 64, region.start += region.step;
        current_ += --region.runs == 0;
      }
      __builtin_prefetch(reinterpret_cast<const void*>(at_), 0, 2);
    }
  }

 private:
  struct Region { std::uintptr_t start; Index lines, runs, step; };
  Region regions_[6];
  Index count_ = 0, current_ = 0, lines_ = 0, pace_ = 0;
  std::uintptr_t at_ = 0, end_ = 0;
};

// How many rounds of prefetching a product of these sizes offers.
constexpr Index pieces_of(Index rows, Index columns, Index depth) {
  return divide_up(rows, tile_rows) * divide_up(columns, tile_columns) * (depth / piece);
}

// sums[r] += a[r][at + k * a_step] * b[k * b_step ...], over `depth` values of k. These count words.
template <class Stored = float, int Rows, int Vectors>
REGLUON_INLINE void accumulate(Floats (&sums)[Rows][Vectors], const float* const* a, Index a_step, const float* b,
                               Index b_step, Index depth, Lookahead& ahead, Index at = 0) {
  const float* rows[Rows];
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) rows[r] = a[r];
  const auto step = [&]() REGLUON_INLINE_LAMBDA {
    Floats columns[Vectors];
    REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) columns[v] = load(b + v * width, Whole{});
    REGLUON_UNROLL for (int r = 0; r < Rows; ++r) {
      const Floats factor = broadcast(rows[r][at]);
      REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) add_product<Stored>(sums[r][v], factor, columns[v]);
    }
    at += a_step, b += b_step;
  };
  for (; depth >= piece; depth -= piece) {
    ahead.advance();
    _Pragma("GCC unroll 1") for (int k = 0; k < piece; k += 2) step(), step();
  }
  for (; depth > 0; --depth) step();
}

template <int Value> struct Fixed { static constexpr int value = Value; };

// Calls body(Fixed<count>{}), for a count from 1 to Most.
template <int Most, class Body>
REGLUON_INLINE void with_fixed(Index count, const Body& body) {
  if constexpr (Most > 1)
    if (count < Most) return with_fixed<Most - 1>(count, body);
  body(Fixed<Most>{});
}

// c = a * b, or c += a * b. The rows of b and c must have room for whole vectors.
struct Product {
  Index rows, columns, depth;
  const float* a;
  Index a_row_step, a_depth_step;
  const float* b;
  Index b_step;
  float* c;
  Index c_step;
  bool add;
  Dtype dtype = Dtype::float32;  // of what the words of a and b hold
};
void multiply(const Product& product, Lookahead& ahead);

template <Index Offset, int... Lane>
REGLUON_INLINE Floats interleave(Floats a, Floats b, std::integer_sequence<int, Lane...>) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, (Offset + Lane / 2 + Lane % 2 * width)...);
#else
  return __builtin_shuffle(a, b, Words{std::uint32_t(Offset + Lane / 2 + Lane % 2 * width)...});
#endif
}

// Calls put(column, first_row, vector) with each column of a matrix, a vector of rows at a time, and zeros after the last.
template <class Put>
REGLUON_INLINE void transpose(const float* matrix, Index step, Index rows, Index columns, const Put& put) {
  constexpr auto all_lanes = std::make_integer_sequence<int, width>{};
  for (Index top = 0; top < rows; top += width)
    for (Index left = 0; left < columns; left += width) {
      Floats block[width], mixed[width];
      REGLUON_UNROLL for (int r = 0; r < width; ++r)
        block[r] = top + r < rows ? load_up_to(matrix + (top + r) * step + left, columns - left) : Floats{};
      REGLUON_UNROLL for (int round = 1; round < width; round *= 2) {
        REGLUON_UNROLL for (int r = 0; r < width / 2; ++r) {
          mixed[2 * r] = interleave<0>(block[r], block[r + width / 2], all_lanes);
          mixed[2 * r + 1] = interleave<width / 2>(block[r], block[r + width / 2], all_lanes);
        }
        REGLUON_UNROLL for (int r = 0; r < width; ++r) block[r] = mixed[r];
      }
      REGLUON_UNROLL for (int r = 0; r < width; ++r)
        if (left + r < columns) put(left + r, top, block[r]);
    }
}

}  // namespace regluon::REGLUON_ISA
