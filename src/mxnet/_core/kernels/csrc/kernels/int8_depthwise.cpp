// One filter per channel. A word of the data holds two neighbouring channels, and each half of the weights picks one.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index block = 32, together = 4;  // pixels

// From the even channels and the odd ones.
REGLUON_INLINE void store_interleaved(Sums& target, Words even, Words odd) {
#if defined(__AVX512F__)
  const Words first{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
  target.half[0] = Words(_mm512_permutex2var_epi32(__m512i(even), __m512i(first), __m512i(odd)));
  target.half[1] = Words(_mm512_permutex2var_epi32(__m512i(even), __m512i(first + 8), __m512i(odd)));
#elif defined(__AVX2__)
  const __m256i low = _mm256_unpacklo_epi32(__m256i(even), __m256i(odd)), high = _mm256_unpackhi_epi32(__m256i(even), __m256i(odd));
  target.half[0] = Words(_mm256_permute2x128_si256(low, high, 0x20));
  target.half[1] = Words(_mm256_permute2x128_si256(low, high, 0x31));
#else
  for (Index lane = 0; lane < slice; ++lane) target.half[lane / width][lane % width] = (lane % 2 ? odd : even)[lane / 2];
#endif
}

// `sources` is (taps, block).
template <bool is_signed>
void multiply(const Byte* const* sources, Index count, Index taps, Index channel, const Byte* weights, Sums* target) {
  for (Index pixel = 0; pixel < count; pixel += together) {
    Sums sums[together];
    REGLUON_UNROLL for (int p = 0; p < together; ++p) sums[p].half[0] = Words{}, sums[p].half[1] = Words{};
    for (Index tap = 0; tap < taps; ++tap) {
      const Sums column = load_sums(weights + tap * sizeof(Sums));
      REGLUON_UNROLL for (int p = 0; p < together; ++p)
        add_pairs(sums[p], Words(load_shorts<is_signed>(sources[tap * block + pixel + p] + channel)), column);
    }
    REGLUON_UNROLL for (int p = 0; p < together; ++p) store_interleaved(target[pixel + p], sums[p].half[0], sums[p].half[1]);
  }
}

// Where each tap of `count` pixels in one row reads.
void find_sources(const Int8Convolution& call, Index image, Index row, Index column, Index count, const Byte* zeros, const Byte** sources) {
  const ConvolutionAxis v = call.shape.vertical, h = call.shape.horizontal;
  const Index channels = call.shape.channels;
  for (Index i = 0, y = row * v.stride - v.pad; i < v.kernel; ++i, y += v.dilate) {
    const bool is_inside = y >= 0 && y < v.input;
    const Byte* line = is_inside ? call.x + (image * v.input + y) * h.input * channels : nullptr;
    const std::size_t length = is_inside ? h.input * channels : 0;
    for (Index j = 0; j < h.kernel; ++j, sources += block) {
      std::size_t at = (column * h.stride - h.pad + j * h.dilate) * channels;  // huge if it is negative
      for (Index index = 0; index < count; ++index, at += h.stride * channels) sources[index] = at < length ? line + at : zeros;
    }
  }
}

}  // namespace

void int8_depthwise(const Int8Convolution& call) {
  const ConvolutionShape& shape = call.shape;
  const Index height = shape.vertical.output, breadth = shape.horizontal.output, pixels = shape.batch * height * breadth;
  const Index channels = shape.channels, taps = shape.vertical.kernel * shape.horizontal.kernel;
  const Scratch scratch(channels);
  const Byte* zeros = static_cast<const Byte*>(scratch.data);
  parallel_with_memory(pixels, shape.batch * height, taps * block * sizeof(Byte*), [&](Index begin, Index end, Byte* memory) {
    const Byte** sources = reinterpret_cast<const Byte**>(memory);
    for (Index index = 0; index < taps * block; ++index) sources[index] = zeros;  // for the pixels that fill up a last group
    Sums sums[block];
    Index places[block];
    for (Index first = begin; first < end; first += block) {
      const Index count = least(block, end - first);
      for (Index done = 0, run; done < count; done += run) {
        const Index line = (first + done) / breadth, column = (first + done) % breadth;
        run = least(count - done, breadth - column);
        find_sources(call, line / height, line % height, column, run, zeros, sources + done);
      }
      for (Index index = 0; index < count; ++index) places[index] = first + index;
      for (Index start = 0; start < channels; start += slice) {
        const Index channel = least(start, channels - slice);  // the last slice may overlap the one before it
        (call.is_signed ? multiply<true> : multiply<false>)(sources, count, taps, channel, call.weight + start / slice * taps * sizeof(Sums), sums);
        store_slice(call.epilogue, channels, channel, slice, sums, places, count);
      }
    }
  });
}

}  // namespace regluon::REGLUON_ISA
