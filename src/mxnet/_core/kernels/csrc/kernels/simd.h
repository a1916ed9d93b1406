// Vectors as wide as the instruction set being compiled. Arithmetic, comparisons and ?: are the compiler's own;
// this file adds what its vector types lack.
#pragma once

#include "runtime.h"

#ifdef __x86_64__
// GCC 12 warns about the deliberately undefined values inside its own AVX-512 functions.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#define REGLUON_INLINE inline __attribute__((always_inline))
#define REGLUON_INLINE_LAMBDA __attribute__((always_inline))

namespace regluon::REGLUON_ISA {

#if defined(__AVX512F__)
constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

using Floats = float __attribute__((vector_size(vector_bytes)));
using Doubles = double __attribute__((vector_size(vector_bytes)));
using Words = std::uint32_t __attribute__((vector_size(vector_bytes)));
using HalfWords = std::uint16_t __attribute__((vector_size(vector_bytes / 2)));

struct Float16 { std::uint16_t bits; };
struct BFloat16 { std::uint16_t bits; };

// The 16-bit types are stored narrow and computed as float.
template <class Stored> struct Computed { using Real = float; using Vector = Floats; };
template <> struct Computed<double> { using Real = double; using Vector = Doubles; };
template <class Stored> using Real = typename Computed<Stored>::Real;
template <class Stored> using Vector = typename Computed<Stored>::Vector;
template <class Stored> constexpr Index lanes = vector_bytes / sizeof(Real<Stored>);

// Calls body with a value of the element type.
template <class Body>
void with_element_type(Dtype dtype, const Body& body) {
  switch (dtype) {
    case Dtype::float32: return body(float{});
    case Dtype::float64: return body(double{});
    case Dtype::float16: return body(Float16{});
    case Dtype::bfloat16: return body(BFloat16{});
  }
}

constexpr Index least(Index a, Index b) { return a < b ? a : b; }
constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

// How much of a vector an access covers. A partial load gives zeros in the other lanes, and touches no other memory.
struct Whole {};
struct Part { Index count; };

// Calls body(offset, Whole or Part) for each vector of `count` elements.
template <class Stored, class Body>
REGLUON_INLINE void for_each_vector(Index count, const Body& body) {
  Index offset = 0;
  for (; offset + lanes<Stored> <= count; offset += lanes<Stored>) body(offset, Whole{});
  if (offset < count) body(offset, Part{count - offset});
}

// Moving bits.

template <class Bits, class Stored>
REGLUON_INLINE Bits read_bits(const Stored* source, Whole) {
  Bits bits;
  __builtin_memcpy(&bits, source, sizeof bits);
  return bits;
}

template <class Bits, class Stored>
REGLUON_INLINE void write_bits(Stored* target, Bits bits, Whole) {
  __builtin_memcpy(target, &bits, sizeof bits);
}

// All ones in the lanes of the first `bytes` bytes.
REGLUON_INLINE Words leading_mask(Index bytes) {
  static constexpr std::uint32_t starts[] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
  return Words(read_bits<Words>(starts, Whole{}) < std::uint32_t(bytes));
}

template <class Bits, class Stored>
REGLUON_INLINE Bits read_bits(const Stored* source, Part part) {
  const Index bytes = part.count * sizeof(Stored);
#if defined(__AVX512F__)
  if constexpr (sizeof(Bits) == 64) return Bits(_mm512_maskz_loadu_epi8((1ull << bytes) - 1, source));
  else return Bits(_mm256_maskz_loadu_epi8((1u << bytes) - 1, source));
#else
#if defined(__AVX2__)
  if constexpr (sizeof(Bits) == 32)
    return Bits(_mm256_maskload_ps(reinterpret_cast<const float*>(source), __m256i(leading_mask(bytes))));
#endif
  Bits bits{};
  __builtin_memcpy(&bits, source, bytes);
  return bits;
#endif
}

template <class Bits, class Stored>
REGLUON_INLINE void write_bits(Stored* target, Bits bits, Part part) {
  const Index bytes = part.count * sizeof(Stored);
#if defined(__AVX512F__)
  if constexpr (sizeof(Bits) == 64) _mm512_mask_storeu_epi8(target, (1ull << bytes) - 1, __m512i(bits));
  else _mm256_mask_storeu_epi8(target, (1u << bytes) - 1, __m256i(bits));
#else
#if defined(__AVX2__)
  if constexpr (sizeof(Bits) == 32)
    return _mm256_maskstore_ps(reinterpret_cast<float*>(target), __m256i(leading_mask(bytes)), __m256(bits));
#endif
  __builtin_memcpy(target, &bits, bytes);
#endif
}

// The 16-bit formats. Narrowing rounds to the nearest value, and to the even one at a tie.

// GCC would widen each half of the vector on its own.
REGLUON_INLINE Words to_words(HalfWords bits) {
#if defined(__AVX512F__)
  return Words(_mm512_maskz_cvtepu16_epi32(0xffff, __m256i(bits)));
#elif defined(__AVX2__)
  return Words(_mm256_cvtepu16_epi32(__m128i(bits)));
#else
  return __builtin_convertvector(bits, Words);
#endif
}

REGLUON_INLINE Floats from_bfloat16(HalfWords bits) { return Floats(to_words(bits) << 16); }

REGLUON_INLINE HalfWords to_bfloat16(Floats values) {
  const Words bits = Words(values), rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  return __builtin_convertvector(values == values ? rounded : Words{} + 0x7fc0, HalfWords);
}

REGLUON_INLINE Floats from_float16(HalfWords bits) {
#if defined(__AVX512F__)
  return _mm512_cvtph_ps(__m256i(bits));
#elif defined(__AVX2__)
  return _mm256_cvtph_ps(__m128i(bits));
#else
  const Words wide = __builtin_convertvector(bits, Words), size = wide & 0x7fff;
  const Words normal = (size << 13) + (112 << 23);  // the exponents' biases differ by 112
  const Words subnormal = Words(Floats(size | 0x3f000000) - 0.5f);  // the last place of 0.5 is 2^-24
  const Words magnitude = size < 0x0400 ? subnormal : size < 0x7c00 ? normal : (normal | 0x7f800000);
  return Floats(magnitude | (wide & 0x8000) << 16);
#endif
}

REGLUON_INLINE HalfWords to_float16(Floats values) {
#if defined(__AVX512F__)
  return HalfWords(_mm512_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__AVX2__)
  return HalfWords(_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
#else
  const Words bits = Words(values), size = bits & 0x7fffffff;
  const Words normal = (size - (112 << 23) + 0x0fff + (size >> 13 & 1)) >> 13;
  const Words subnormal = Words(Floats(size) + 0.5f) & 0x7fff;
  const Words beyond = size > 0x7f800000 ? Words{} + 0x7e00 : Words{} + 0x7c00;
  const Words magnitude = size < (113 << 23) ? subnormal : size < (143 << 23) ? normal : beyond;
  return __builtin_convertvector(magnitude | (bits >> 16 & 0x8000), HalfWords);
#endif
}

// Loading and storing values.

template <class Span> REGLUON_INLINE Floats load(const float* at, Span span) { return read_bits<Floats>(at, span); }
template <class Span> REGLUON_INLINE Doubles load(const double* at, Span span) { return read_bits<Doubles>(at, span); }
template <class Span> REGLUON_INLINE Floats load(const Float16* at, Span span) {
  return from_float16(read_bits<HalfWords>(at, span));
}
template <class Span> REGLUON_INLINE Floats load(const BFloat16* at, Span span) {
  return from_bfloat16(read_bits<HalfWords>(at, span));
}

template <class Span> REGLUON_INLINE void store(float* at, Floats values, Span span) { write_bits(at, values, span); }
template <class Span> REGLUON_INLINE void store(double* at, Doubles values, Span span) { write_bits(at, values, span); }
template <class Span> REGLUON_INLINE void store(Float16* at, Floats values, Span span) {
  write_bits(at, to_float16(values), span);
}
template <class Span> REGLUON_INLINE void store(BFloat16* at, Floats values, Span span) {
  write_bits(at, to_bfloat16(values), span);
}

// The address may lie beyond the array: a prefetch never faults.
template <class Stored>
REGLUON_INLINE void prefetch_element(const Stored* array, Index offset) {
  __builtin_prefetch(reinterpret_cast<const void*>(std::uintptr_t(array) + offset * sizeof(Stored)), 0, 2);
}

// Arithmetic.

REGLUON_INLINE Floats broadcast(float value) { return value - Floats{}; }
REGLUON_INLINE Doubles broadcast(double value) { return value - Doubles{}; }

// `values` in the lanes that the span covers, and `others` in the rest.
template <class V> REGLUON_INLINE V within(Whole, V values, V) { return values; }
template <class V> REGLUON_INLINE V within(Part part, V values, V others) {
  return V(leading_mask(part.count * sizeof(values[0])) != 0 ? Words(values) : Words(others));
}

template <class V>
REGLUON_INLINE V multiply_add(V a, V b, V c) {
#if defined(__AVX512F__)
  if constexpr (sizeof(a[0]) == 4) return _mm512_fmadd_ps(a, b, c);
  else return _mm512_fmadd_pd(a, b, c);
#elif defined(__AVX2__)
  if constexpr (sizeof(a[0]) == 4) return _mm256_fmadd_ps(a, b, c);
  else return _mm256_fmadd_pd(a, b, c);
#else
  return a * b + c;
#endif
}

// NaN stays NaN.
template <class V> REGLUON_INLINE V relu(V values) { return values < 0 ? V{} : values; }

// The lanes of a vector in double precision, for long sums.
template <class V>
struct Wide {
  static constexpr int parts = sizeof(double) / sizeof(V{}[0]);
  Doubles part[parts];
};

REGLUON_INLINE Wide<Doubles> widen(Doubles values) { return {{values}}; }
REGLUON_INLINE Wide<Floats> widen(Floats values) {
#if defined(__AVX512F__)
  return {{_mm512_cvtps_pd(_mm512_castps512_ps256(values)), _mm512_cvtps_pd(_mm512_extractf32x8_ps(values, 1))}};
#elif defined(__AVX2__)
  return {{_mm256_cvtps_pd(_mm256_castps256_ps128(values)), _mm256_cvtps_pd(_mm256_extractf128_ps(values, 1))}};
#else
  return {{Doubles{values[0], values[1]}, Doubles{values[2], values[3]}}};
#endif
}

// Calls body(index) for each part of a Wide, unrolled so that the parts stay in registers.
template <class V, class Body>
REGLUON_INLINE void for_each_part(const Body& body) {
  body(0);
  if constexpr (Wide<V>::parts == 2) body(1);
}

template <class V>
REGLUON_INLINE double total(const Wide<V>& sums) {
  Doubles all = sums.part[0];
  if constexpr (Wide<V>::parts == 2) all += sums.part[1];
  double sum = 0;
  for (Index lane = 0; lane < lanes<double>; ++lane) sum += all[lane];
  return sum;
}

}  // namespace regluon::REGLUON_ISA
