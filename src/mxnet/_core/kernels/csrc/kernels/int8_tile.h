// Exact products of integer matrices. An instruction multiplies the elements of two 32-bit words and adds them up, so
// one register tile serves every element size.
#pragma once

#include "kernels/int8.h"
#include "kernels/task_queue.h"

namespace regluon::REGLUON_ISA {

using Ints = std::int32_t __attribute__((vector_size(vector_bytes)));
using Shorts = std::int16_t __attribute__((vector_size(vector_bytes)));
using Byte = std::uint8_t;

constexpr Index slice = 2 * width;  // filters that are computed together; as many as a vector has Shorts

// Of a register tile.
constexpr int rows_of(Int8Products products) { return vector_bytes == 64 ? 8 : products == Int8Products::crossed_pairs ? 4 : 6; }

using SliceBytes = std::uint8_t __attribute__((vector_size(slice)));
using SignedSliceBytes = std::int8_t __attribute__((vector_size(slice)));
using LaneBytes = std::uint8_t __attribute__((vector_size(width)));
using SignedLaneBytes = std::int8_t __attribute__((vector_size(width)));

// The sums of one pixel. They are unsigned, so that they may wrap around.
struct Sums { Words half[2]; };

// GCC would widen each half of a vector on its own.
template <bool is_signed>
REGLUON_INLINE Shorts load_shorts(const Byte* at) {
  const auto bytes = read_bits<SliceBytes>(at, Whole{});
#if defined(__AVX512F__)
  return Shorts(is_signed ? _mm512_cvtepi8_epi16(__m256i(bytes)) : _mm512_cvtepu8_epi16(__m256i(bytes)));
#elif defined(__AVX2__)
  return Shorts(is_signed ? _mm256_cvtepi8_epi16(__m128i(bytes)) : _mm256_cvtepu8_epi16(__m128i(bytes)));
#else
  return is_signed ? __builtin_convertvector(SignedSliceBytes(bytes), Shorts) : __builtin_convertvector(bytes, Shorts);
#endif
}

template <bool is_signed>
REGLUON_INLINE Floats load_floats(const Byte* at) {
#if defined(__AVX512F__)
  const auto bytes = read_bits<__m128i>(at, Whole{});
  const Ints values = Ints(is_signed ? _mm512_maskz_cvtepi8_epi32(0xffff, bytes) : _mm512_maskz_cvtepu8_epi32(0xffff, bytes));
#elif defined(__AVX2__)
  const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(at));
  const Ints values = Ints(is_signed ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes));
#else
  const auto bytes = read_bits<LaneBytes>(at, Whole{});
  const Ints values = is_signed ? __builtin_convertvector(SignedLaneBytes(bytes), Ints) : __builtin_convertvector(bytes, Ints);
#endif
  return __builtin_convertvector(values, Floats);
}

// Of words of two int16. Unlike vpmaddubsw, vpmaddwd never saturates.
REGLUON_INLINE Words multiply_pairs(Words a, Words b) {
#if defined(__AVX512F__)
  return Words(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(__AVX2__)
  return Words(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#else
  const auto low = [](Words words) { return Words(Ints(words << 16) >> 16); };
  const auto high = [](Words words) { return Words(Ints(words) >> 16); };
  return low(a) * low(b) + high(a) * high(b);
#endif
}

REGLUON_INLINE Sums load_sums(const void* at) {
  return {{read_bits<Words>(static_cast<const Byte*>(at), Whole{}), read_bits<Words>(static_cast<const Byte*>(at) + vector_bytes, Whole{})}};
}

REGLUON_INLINE void add_pairs(Sums& sums, Words x, const Sums& weights) {
#ifdef __AVX2__
  // Written out, since GCC spills the sums. On Zen 3 this order is 6% faster than an addition after each product.
  Words product;
  asm("vpmaddwd %4, %2, %3\n\tvpmaddwd %5, %2, %2\n\tvpaddd %3, %0, %0\n\tvpaddd %2, %1, %1"
      : "+v"(sums.half[0]), "+v"(sums.half[1]), "+&v"(x), "=&v"(product)
      : "v"(weights.half[0]), "v"(weights.half[1]));
#else
  REGLUON_UNROLL for (int h = 0; h < 2; ++h) sums.half[h] += multiply_pairs(x, weights.half[h]);
#endif
}

// Rows of data times one slice of packed weights.
struct SliceProduct {
  const Byte* x;
  Index rows, pitch;  // in bytes. One row more than `rows` may be read, and its sums written.
  Index words;
  const Byte* weights;  // words * sizeof(Sums) bytes. What follows them is prefetched.
  Sums* sums;
  Sums start{};                           // of every row's sums
  const std::uint32_t* excess = nullptr;  // for crossed pairs, each row's sum of x0 x1
};

// A row's bytes in whole cache lines, and an odd number of them, so that rows fall into different sets of the cache.
constexpr Index pitch_for(Index bytes) { return (divide_up(bytes, 64) | 1) * 64; }

// `rows` of pairs, each with a vector of zeros after its `words`.
void find_excess(const Byte* x, Index rows, Index pitch, Index words, std::uint32_t* excess);
void multiply_slice(Int8Products products, const SliceProduct& product);

// Finishes one slice of some pixels. `pixels` has their places in the output, or -1 for sums that are not wanted.
void store_slice(const Int8Epilogue& epilogue, Index filters, Index first_filter, Index count, const Sums* sums,
                 const Index* pixels, Index rows);

// Shares out ranges of [0, tasks), each with `bytes` of uninitialised memory, as body(begin, end, memory). Tasks come in
// `blocks` that share their preparation, so there are few ranges unless there are many blocks.
template <class Body>
static void parallel_with_memory(Index tasks, Index blocks, Index bytes, const Body& body) {
  const Index workers = least(thread_count(), tasks), each = round_up(bytes, 4096);
  const Index ranges = blocks >= 4 * workers ? least(blocks, 16 * workers) : workers;
  Byte* const memory = static_cast<Byte*>(workspace(workers * each));
  const auto start = [&](Index range) { return ranges > workers ? cut(blocks, ranges, range) * (tasks / blocks) : cut(tasks, ranges, range); };
  TaskQueue queue(ranges, workers);
  parallel_for(workers, [&](Index begin, Index end) {
    for (Index worker = begin; worker < end; ++worker)
      queue.work_as(worker, [&](Index range) { body(start(range), start(range + 1), memory + worker * each); });
  });
}

// Cuts `rows` into nearly equal blocks of whole register tiles, so that equal shares of them take equally long.
struct Blocks {
  Index rows, unit, units, count, largest;

  Blocks(Index all, Index most, Int8Products products)
      : rows(all), unit(rows_of(products)), units(divide_up(rows, unit)), count(divide_up(units, most / unit)),
        largest(divide_up(units, count) * unit) {}

  Index start(Index block) const { return least(cut(units, count, block) * unit, rows); }
};

}  // namespace regluon::REGLUON_ISA
