// Elementary functions of vectors, to about two units in the last place.
#pragma once

#include <initializer_list>

#include "kernels/simd.h"

namespace regluon::REGLUON_ISA {

REGLUON_INLINE Floats absolute(Floats x) { return Floats(Words(x) & 0x7fffffff); }

REGLUON_INLINE Floats square_root(Floats x) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xffff, x);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps(x);
#else
  for (Index lane = 0; lane < lanes<float>; ++lane) x[lane] = __builtin_sqrtf(x[lane]);
  return x;
#endif
}

// exp(x) is 2^power * (1 + rest).
struct SplitExponential { Floats power, rest; };

REGLUON_INLINE SplitExponential split_exponential(Floats x) {
  constexpr float whole = 12582912.0f;  // adding 1.5 * 2^23 rounds to a whole number
  const Floats power = multiply_add(x, broadcast(1.44269504f), broadcast(whole)) - whole;
  // log(2) in two parts, the first of which has few enough digits for its product to be exact.
  const Floats r = multiply_add(power, broadcast(2.12194440e-4f), multiply_add(power, broadcast(-0.693359375f), x));
  Floats series = broadcast(1.0f / 5040);
  for (const float term : {1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 0.5f}) series = multiply_add(series, r, broadcast(term));
  return {power, multiply_add(series * r, r, r)};
}

// For whole numbers from -126 to 127.
REGLUON_INLINE Floats two_to_the(Floats power) { return Floats(Words(power + (8388608.0f + 127)) << 23); }

REGLUON_INLINE Floats exponential(Floats x) {
  x = x < -105.0f ? broadcast(-105.0f) : x;  // NaN stays NaN
  const auto [power, rest] = split_exponential(x > 89.0f ? broadcast(89.0f) : x);
  const Floats half = (power * 0.5f + 12582912.0f) - 12582912.0f;  // two factors reach infinity and the subnormals
  return (1.0f + rest) * two_to_the(half) * two_to_the(power - half);
}

REGLUON_INLINE Floats sigmoid(Floats x) { return 1.0f / (1.0f + exponential(-x)); }

REGLUON_INLINE Floats hyperbolic_tangent(Floats x) {
  const Floats size = absolute(x);
  const auto [power, rest] = split_exponential(2.0f * (size > 10.0f ? broadcast(10.0f) : size));
  const Floats scale = two_to_the(power), less_one = multiply_add(scale, rest, scale - 1.0f);  // exact near 0
  return Floats(Words(less_one / (less_one + 2.0f)) | (Words(x) & 0x80000000));
}

}  // namespace regluon::REGLUON_ISA
