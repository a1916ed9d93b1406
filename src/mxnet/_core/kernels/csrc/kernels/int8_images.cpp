// Kernels that only move codes.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

using Bytes = std::uint8_t __attribute__((vector_size(vector_bytes)));

// `Codes` is a vector of bytes, or one. With their top bit flipped, signed bytes compare as unsigned ones.
template <class Codes>
REGLUON_INLINE void pool_pixel(const Byte* corner, Index rows, Index columns, Index line, Index channels, Byte flip, Byte* target) {
  constexpr Index size = sizeof(Codes);
  for (Index start = 0; start < channels; start += size) {
    const Index at = least(start, channels - size);  // the last vector may overlap the one before it
    Codes largest{};
    for (Index i = 0; i < rows; ++i)
      for (Index j = 0; j < columns; ++j) {
        const Codes codes = read_bits<Codes>(corner + i * line + j * channels + at, Whole{}) ^ flip;
        largest = codes > largest ? codes : largest;
      }
    write_bits(target + at, Codes(largest ^ flip), Whole{});
  }
}

}  // namespace

void int8_max_pooling(const ConvolutionShape& shape, const Byte* x, bool is_signed, Byte* y) {
  const ConvolutionAxis v = shape.vertical, h = shape.horizontal;
  const Index channels = shape.channels, line = h.input * channels;
  const Byte flip = is_signed ? 0x80 : 0;
  parallel_for(shape.batch * v.output, [=](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index first_row = task % v.output * v.stride - v.pad, top = greatest(first_row, 0);
      const Index rows = least(first_row + v.kernel, v.input) - top;
      for (Index column = 0; column < h.output; ++column) {
        const Index first_column = column * h.stride - h.pad, left = greatest(first_column, 0);
        const Index columns = least(first_column + h.kernel, h.input) - left;
        const Byte* corner = x + (task / v.output * v.input + top) * line + left * channels;
        Byte* target = y + (task * h.output + column) * channels;
        if (channels >= vector_bytes) pool_pixel<Bytes>(corner, rows, columns, line, channels, flip, target);
        else pool_pixel<Byte>(corner, rows, columns, line, channels, flip, target);
      }
    }
  });
}

void int8_to_channels_last(const Byte* x, Index batch, Index channels, Index pixels, Byte* y) {
  constexpr Index block = 256;
  const Index blocks = divide_up(pixels, block);
  parallel_for(batch * blocks, [=](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index image = task / blocks, first = task % blocks * block, count = least(block, pixels - first), step = channels;
      for (Index channel = 0; channel < step; ++channel) {
        const Byte* source = x + (image * step + channel) * pixels + first;
        Byte* target = y + (image * pixels + first) * step + channel;
        _Pragma("GCC unroll 4") for (Index pixel = 0; pixel < count; ++pixel) target[pixel * step] = source[pixel];
      }
    }
  });
}

}  // namespace regluon::REGLUON_ISA
