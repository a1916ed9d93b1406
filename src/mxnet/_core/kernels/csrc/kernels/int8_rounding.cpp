// From int32 sums, and from float32 values, to the output. Each operation rounds on its own, as in the reference.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

// NaN stays NaN. GCC would compare and blend.
REGLUON_INLINE Floats clamped(Floats values, Floats low, Floats high) {
#if defined(__AVX512F__)
  return _mm512_maskz_min_ps(0xffff, high, _mm512_maskz_max_ps(0xffff, low, values));
#elif defined(__AVX2__)
  return _mm256_min_ps(high, _mm256_max_ps(low, values));
#else
  values = low > values ? low : values;
  return high < values ? high : values;
#endif
}

#if defined(__AVX2__) && !defined(__AVX512F__)
// Negative integers become 0.
REGLUON_INLINE void store_packed(Byte* at, __m256i first, __m256i second) {
  const __m256i shorts = _mm256_packs_epi32(first, second), bytes = _mm256_packus_epi16(shorts, shorts);
  write_bits(at, _mm_unpacklo_epi32(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1)), Whole{});
}
#endif

// The bounds lie within the range of either kind of byte. NaN gives 0, which is the low byte of what x86 converts it to.
REGLUON_INLINE void store_codes(Byte* at, const Floats (&unbounded)[2], Floats low, Floats high) {
  const Floats values[2] = {clamped(unbounded[0], low, high), clamped(unbounded[1], low, high)};
#if defined(__AVX512F__)
  REGLUON_UNROLL for (int h = 0; h < 2; ++h)
    write_bits(at + h * width, _mm512_maskz_cvtepi32_epi8(0xffff, _mm512_maskz_cvtps_epi32(0xffff, values[h])), Whole{});
#elif defined(__AVX2__)
  const Ints first = Ints(_mm256_cvtps_epi32(values[0])) & 0xff, second = Ints(_mm256_cvtps_epi32(values[1])) & 0xff;
  store_packed(at, __m256i(first), __m256i(second));
#else
  REGLUON_UNROLL for (int h = 0; h < 2; ++h) {
    const Floats shifted = (values[h] == values[h] ? values[h] : Floats{}) + 12582912.f;  // the last place of 1.5 * 2^23 is 1
    write_bits(at + h * width, __builtin_convertvector(Words(shifted), LaneBytes), Whole{});
  }
#endif
}

// The same for a lower bound of 0, as after a ReLU. AVX2's packing does that half of the clamp, and turns NaN into 0.
REGLUON_INLINE void store_rectified(Byte* at, const Floats (&values)[2], Floats high) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  store_packed(at, _mm256_cvtps_epi32(_mm256_min_ps(high, values[0])), _mm256_cvtps_epi32(_mm256_min_ps(high, values[1])));
#else
  store_codes(at, values, Floats{}, high);
#endif
}

enum class Output { floats, codes, rectified_codes };
enum class Summand { none, uint8, int8 };

template <Summand kind, Output output>
void store_whole_slice(const Int8Epilogue& epilogue, Index filters, Index first_filter, const Sums* sums, const Index* pixels, Index rows) {
  Floats multiplier[2], bias[2];
  REGLUON_UNROLL for (int h = 0; h < 2; ++h) {
    multiplier[h] = load(epilogue.multiplier + first_filter + h * width, Whole{});
    bias[h] = load(epilogue.bias + first_filter + h * width, Whole{});
  }
  [[maybe_unused]] const Floats step = broadcast(epilogue.summand_step), scale = broadcast(epilogue.rounding.scale);
  const Floats low = broadcast(epilogue.rounding.low), high = broadcast(epilogue.rounding.high);
  [[maybe_unused]] const Byte* const summand = epilogue.summand;
  void* const y = epilogue.y;
  for (Index row = 0; row < rows; ++row) {
    if (pixels[row] < 0) continue;
    const Index at = pixels[row] * filters + first_filter;
    Floats values[2];
    REGLUON_UNROLL for (int h = 0; h < 2; ++h) {
      values[h] = __builtin_convertvector(Ints(sums[row].half[h]), Floats) * multiplier[h] + bias[h];
      if constexpr (kind != Summand::none) values[h] += load_floats<kind == Summand::int8>(summand + at + h * width) * step;
      values[h] *= scale;
    }
    if (output == Output::rectified_codes) store_rectified(static_cast<Byte*>(y) + at, values, high);
    else if (output == Output::codes) store_codes(static_cast<Byte*>(y) + at, values, low, high);
    else {
      REGLUON_UNROLL for (int h = 0; h < 2; ++h) store(static_cast<float*>(y) + at + h * width, clamped(values[h], low, high), Whole{});
    }
  }
}

template <Output output>
auto for_summand(const Int8Epilogue& epilogue) {
  if (!epilogue.summand) return store_whole_slice<Summand::none, output>;
  return epilogue.summand_is_signed ? store_whole_slice<Summand::int8, output> : store_whole_slice<Summand::uint8, output>;
}

// For fewer bytes than a slice of floats has. A call of memcpy would cost more than the rest of the epilogue.
REGLUON_INLINE void copy_few(Byte* target, const Byte* source, Index bytes) {
  Index at = 0;
  REGLUON_UNROLL for (Index size = 2 * slice; size > 0; size /= 2)
    if (bytes & size) __builtin_memcpy(target + at, source + at, size), at += size;
}

}  // namespace

void store_slice(const Int8Epilogue& epilogue, Index filters, Index first_filter, Index count, const Sums* sums,
                 const Index* pixels, Index rows) {
  const auto store_whole = !epilogue.gives_codes        ? for_summand<Output::floats>(epilogue)
                           : epilogue.rounding.low == 0 ? for_summand<Output::rectified_codes>(epilogue)
                                                        : for_summand<Output::codes>(epilogue);
  if (count == slice) return store_whole(epilogue, filters, first_filter, sums, pixels, rows);

  // A part of a slice goes through whole ones on the stack.
  constexpr Index most = 32;
  float multiplier[slice]{}, bias[slice]{}, y[most * slice];
  Byte summand[most * slice]{};
  __builtin_memcpy(multiplier, epilogue.multiplier + first_filter, 4 * count);
  __builtin_memcpy(bias, epilogue.bias + first_filter, 4 * count);
  Int8Epilogue staged = epilogue;
  staged.multiplier = multiplier, staged.bias = bias, staged.summand = summand, staged.y = y;
  const Index size = epilogue.gives_codes ? 1 : 4;
  for (Index first = 0; first < rows; first += most) {
    const Index length = least(most, rows - first), *own = pixels + first;
    Index places[most];
    for (Index row = 0; row < length; ++row) {
      places[row] = row;
      if (epilogue.summand && own[row] >= 0) copy_few(summand + row * slice, epilogue.summand + own[row] * filters + first_filter, count);
    }
    store_whole(staged, slice, 0, sums + first, places, length);
    for (Index row = 0; row < length; ++row)
      if (own[row] >= 0)
        copy_few(static_cast<Byte*>(epilogue.y) + (own[row] * filters + first_filter) * size,
                 reinterpret_cast<const Byte*>(y) + row * slice * size, count * size);
  }
}

void int8_quantize(const float* x, Index count, const Int8Rounding& rounding, Byte* y) {
  const Floats scale = broadcast(rounding.scale), low = broadcast(rounding.low), high = broadcast(rounding.high);
  const auto convert = [=](const float* source, Byte* target) {
    const Floats values[2] = {load(source, Whole{}) * scale, load(source + width, Whole{}) * scale};
    store_codes(target, values, low, high);
  };
  parallel_for(count / slice, [&](Index begin, Index end) {
    for (Index at = begin * slice; at < end * slice; at += slice) convert(x + at, y + at);
  });
  const Index rest = count % slice;
  float values[slice]{};
  Byte codes[slice];
  __builtin_memcpy(values, x + count - rest, 4 * rest);
  convert(values, codes);
  __builtin_memcpy(y + count - rest, codes, rest);
}

}  // namespace regluon::REGLUON_ISA
