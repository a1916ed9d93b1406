// Products of bfloat16. One instruction multiplies pairs of neighbours and adds both products to a float32 sum, so a
// kernel for floats serves them too if it takes each pair as one 32-bit word.
#pragma once

#include "kernels/simd.h"

namespace regluon::REGLUON_ISA {

template <class Stored> constexpr Index per_word = sizeof(float) / sizeof(Stored);
template <class Stored> constexpr bool is_paired = per_word<Stored> == 2;

// Calls body with a value of the images' type. The bindings let bfloat16 through only where its instructions exist.
template <class Body>
REGLUON_INLINE void with_image_type([[maybe_unused]] Dtype dtype, const Body& body) {
#ifdef __AVX512F__
  if (dtype == Dtype::bfloat16) return body(BFloat16{});
#endif
  body(float{});
}

// The instructions are written out, so that the compiler never uses them on its own in code for plain AVX-512.

// Left to itself, GCC moves the sums from register to register inside the loop.
template <class Stored>
REGLUON_INLINE void add_product(Floats& sum, Floats a, Floats b) {
#ifdef __FMA__
  if constexpr (is_paired<Stored>) asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  else asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#else
  sum = multiply_add(a, b, sum);
#endif
}

// Like to_bfloat16, but denormals become zero, as they do in the products.
REGLUON_INLINE HalfWords rounded(Floats values) {
#ifdef __AVX512F__
  HalfWords bits;
  asm("vcvtneps2bf16 %1, %0" : "=v"(bits) : "v"(values));
  return bits;
#else
  return to_bfloat16(values);
#endif
}

template <class Span> REGLUON_INLINE void store_sums(float* at, Floats sums, Span span) { store(at, sums, span); }
template <class Span> REGLUON_INLINE void store_sums(BFloat16* at, Floats sums, Span span) {
  write_bits(at, rounded(sums), span);
}

REGLUON_INLINE Floats paired(HalfWords first, HalfWords second) { return Floats(to_words(first) | to_words(second) << 16); }

// The sum of what each word holds.
template <class Stored>
REGLUON_INLINE Floats word_totals(Floats words) {
  if constexpr (is_paired<Stored>) return Floats(Words(words) << 16) + Floats(Words(words) & 0xffff0000);
  else return words;
}

// Fills `count` words from as many elements of each source. A null source gives zeros, and so does the rest of the
// last vector, since a partial store is slow on AMD's processors.
template <class Stored>
REGLUON_INLINE void fill_words(const Stored* const (&sources)[per_word<Stored>], Index count, float* target) {
  for_each_vector<float>(count, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
    if constexpr (is_paired<Stored>) {
      const HalfWords first = sources[0] ? read_bits<HalfWords>(sources[0] + at, span) : HalfWords{};
      store(target + at, paired(first, sources[1] ? read_bits<HalfWords>(sources[1] + at, span) : HalfWords{}), Whole{});
    } else {
      store(target + at, sources[0] ? load(sources[0] + at, span) : Floats{}, Whole{});
    }
  });
}

}  // namespace regluon::REGLUON_ISA
