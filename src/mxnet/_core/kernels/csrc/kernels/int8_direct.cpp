// The direct method: the windows of a block of pixels become the rows of a matrix, which stays in the cache.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index block_bytes = 192 << 10, most_pixels = 96;

// Writes windows as the products want them. Each write may spill up to a vector past its end.
template <class Element, bool is_signed>
struct Gather {
  static constexpr bool is_widened = sizeof(Element) == 2;
  static constexpr Byte shift = is_signed && !is_widened ? 0x80 : 0;  // adds 128, since VNNI's data is unsigned

  static REGLUON_INLINE Element* zeros(Element* target, Index count) {
    for (Index at = 0; at < count; at += slice) __builtin_memset(target + at, shift, slice * sizeof(Element));
    return target + count;
  }

  static REGLUON_INLINE Element* copy(Element* target, const Byte* source, Index count, const Byte* end) {
    Index at = 0;
    for (const Index whole = least(count, end - source - slice + 1); at < whole; at += slice) {
      if constexpr (is_widened) write_bits(target + at, load_shorts<is_signed>(source + at), Whole{});
      else write_bits(target + at, read_bits<SliceBytes>(source + at, Whole{}) ^ shift, Whole{});
    }
    for (; at < count; ++at) target[at] = is_signed && is_widened ? std::int8_t(source[at]) : source[at] ^ shift;
    return target + count;
  }

  static void windows(const Int8Convolution& call, Index group, Index first, Index count, Byte* rows, Index pitch) {
    const ConvolutionAxis v = call.shape.vertical, h = call.shape.horizontal;
    const Index channels = call.shape.channels, own = channels / call.groups;
    const Byte* end = call.x + call.shape.batch * v.input * h.input * channels;
    const bool are_adjacent = call.groups == 1 && h.dilate == 1;
    Index column = first % h.output, row = first / h.output % v.output, image = first / h.output / v.output;
    for (Index index = 0; index < count; ++index) {
      Element* target = reinterpret_cast<Element*>(rows + index * pitch);
      const Index left = column * h.stride - h.pad;
      const bool is_one_run = are_adjacent && left >= 0 && left + h.kernel <= h.input;
      for (Index i = 0, y = row * v.stride - v.pad; i < v.kernel; ++i, y += v.dilate) {
        const Index line = (image * v.input + y) * h.input;
        if (y < 0 || y >= v.input) target = zeros(target, h.kernel * own);
        else if (is_one_run) target = copy(target, call.x + (line + left) * channels, h.kernel * own, end);
        else
          for (Index j = 0, x = left; j < h.kernel; ++j, x += h.dilate)
            target = x < 0 || x >= h.input ? zeros(target, own) : copy(target, call.x + (line + x) * channels + group * own, own, end);
      }
      if (++column == h.output) {
        column = 0;
        if (++row == v.output) row = 0, ++image;
      }
    }
  }
};

}  // namespace

void int8_direct(const Int8Convolution& call) {
  const ConvolutionShape& shape = call.shape;
  const bool has_quads = call.products == Int8Products::quads;
  const auto gather = has_quads ? (call.is_signed ? Gather<Byte, true>::windows : Gather<Byte, false>::windows)
                                : (call.is_signed ? Gather<std::int16_t, true>::windows : Gather<std::int16_t, false>::windows);
  const Index pixels = shape.batch * shape.vertical.output * shape.horizontal.output, filters = shape.filters / call.groups;
  const Index depth = shape.channels / call.groups * shape.vertical.kernel * shape.horizontal.kernel;
  const Index words = divide_up(depth, has_quads ? 4 : 2), pitch = pitch_for(4 * words), slices = divide_up(filters, slice);
  const Index block = block_size(pixels, least(greatest(block_bytes / pitch, 24), most_pixels));
  const Index tasks = divide_up(pixels, block) * call.groups * slices;
  // What a row's last word holds beyond the window meets weights of zero.
  parallel_with_memory(tasks, block * pitch + vector_bytes, [&](Index begin, Index end, Byte* rows) {
    Sums sums[most_pixels];
    Index places[most_pixels];
    for (Index task = begin; task < end;) {
      const Index group = task / slices % call.groups, first = task / slices / call.groups * block;
      const Index count = least(block, pixels - first);
      gather(call, group, first, count, rows, pitch);
      for (Index row = 0; row < count; ++row) places[row] = first + row;
      for (Index own = task % slices; own < slices && task < end; ++own, ++task) {
        const Index number = group * slices + own;
        multiply_slice(call.products, {rows, count, pitch, words, call.weight + number * words * sizeof(Sums), sums});
        if (has_quads && call.is_signed)
          for (int h = 0; h < 2; ++h) {
            const Words excess = read_bits<Words>(call.totals + number * slice + h * width, Whole{}) << 7;
            for (Index row = 0; row < count; ++row) sums[row].half[h] -= excess;
          }
        store_slice(call.epilogue, shape.filters, group * filters + own * slice, least(slice, filters - own * slice), sums, places, count);
      }
    }
  });
}

}  // namespace regluon::REGLUON_ISA
