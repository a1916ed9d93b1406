// The direct method: the windows of a block of pixels become the rows of a matrix, which stays in the cache.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index block_bytes = 192 << 10, most_pixels = 48;

// Writes windows as the products want them. Each write may spill up to a vector past its end.
template <class Element, bool is_signed>
struct Gather {
  static constexpr bool is_widened = sizeof(Element) == 2;
  static constexpr Byte shift = is_signed && !is_widened ? 0x80 : 0;  // adds 128, since VNNI's data is unsigned

  static REGLUON_INLINE void zeros(Element* target, Index count) {
    for (Index at = 0; at < count; at += slice) __builtin_memset(target + at, shift, slice * sizeof(Element));
  }

  static REGLUON_INLINE void copy_vector(Element* target, const Byte* source) {
    if constexpr (is_widened) write_bits(target, load_shorts<is_signed>(source), Whole{});
    else write_bits(target, read_bits<SliceBytes>(source, Whole{}) ^ shift, Whole{});
  }

  // `runs` runs of `count` elements. Nothing is read from `end` on.
  static REGLUON_INLINE void copy(Element* target, Index pitch, const Byte* source, Index step, Index runs, Index count, const Byte* end) {
    Index whole = runs, run = 0;
    while (whole > 0 && (whole - 1) * step + round_up(count, slice) > end - source) --whole;
    if (count <= slice)
      for (; run < whole; ++run) copy_vector(target + run * pitch, source + run * step);
    for (; run < whole; ++run)
      for (Index at = 0; at < count; at += slice) copy_vector(target + run * pitch + at, source + run * step + at);
    for (; run < runs; ++run)
      for (Index at = 0; at < count; ++at) {
        const Byte code = source[run * step + at];
        target[run * pitch + at] = is_signed && is_widened ? std::int8_t(code) : code ^ shift;
      }
  }

  // The windows of `count` pixels of one row. Several pixels must have no padding to their left or right.
  static REGLUON_INLINE void stretch(const Int8Convolution& call, Index group, Index own, Index image, Index top, Index left, Index count,
                                     Element* target, Index pitch) {
    const ConvolutionAxis &v = call.shape.vertical, &h = call.shape.horizontal;
    const Index channels = call.shape.channels;
    const Byte* end = call.x + call.shape.batch * v.input * h.input * channels;
    const bool are_adjacent = call.groups == 1 && h.dilate == 1 && left >= 0 && left + h.kernel <= h.input;
    const Index taps = are_adjacent ? h.kernel : 1, length = taps * own;
    for (Index i = 0, y = top; i < v.kernel; ++i, y += v.dilate)
      for (Index j = 0, x = left; j < h.kernel; j += taps, x += h.dilate, target += length) {
        if (y >= 0 && y < v.input && x >= 0 && x < h.input)
          copy(target, pitch, call.x + ((image * v.input + y) * h.input + x) * channels + group * own, h.stride * channels, count, length, end);
        else
          for (Index pixel = 0; pixel < count; ++pixel) zeros(target + pixel * pitch, length);
      }
  }

  static void windows(const Int8Convolution& call, Index group, Index first, Index count, Byte* rows, Index pitch) {
    const ConvolutionAxis v = call.shape.vertical, h = call.shape.horizontal;
    const Index own = call.shape.channels / call.groups, last_left = h.input - 1 - (h.kernel - 1) * h.dilate;
    for (Index done = 0, run; done < count; done += run) {
      const Index line = (first + done) / h.output, left = (first + done) % h.output * h.stride - h.pad;
      run = left < 0 || left > last_left ? 1 : least((last_left - left) / h.stride + 1, count - done);
      stretch(call, group, own, line / v.output, line % v.output * v.stride - v.pad, left, run,
              reinterpret_cast<Element*>(rows + done * pitch), pitch / sizeof(Element));
    }
  }
};

// One of `shares` parts of what the `count` pixels from `first` on will read and write.
void prefetch_block(const Int8Convolution& call, Index first, Index count, Index share, Index shares) {
  const auto fetch = [&](const void* array, Index pixel_bytes) {
    const Index lines = divide_up(count * pixel_bytes, 64 * shares);
    for (Index line = share * lines; array && line < (share + 1) * lines; ++line)
      prefetch_element(static_cast<const Byte*>(array), first * pixel_bytes + 64 * line);
  };
  const ConvolutionShape& shape = call.shape;
  if (call.epilogue.gives_codes) fetch(call.epilogue.y, shape.filters);
  fetch(call.epilogue.summand, shape.filters);
  if (shape.vertical.input == shape.vertical.output && shape.horizontal.input == shape.horizontal.output) fetch(call.x, shape.channels);
}

}  // namespace

void int8_direct(const Int8Convolution& call) {
  const ConvolutionShape& shape = call.shape;
  const bool has_quads = call.products == Int8Products::quads, is_crossed = call.products == Int8Products::crossed_pairs;
  const auto gather = has_quads ? (call.is_signed ? Gather<Byte, true>::windows : Gather<Byte, false>::windows)
                                : (call.is_signed ? Gather<std::int16_t, true>::windows : Gather<std::int16_t, false>::windows);
  const Index pixels = shape.batch * shape.vertical.output * shape.horizontal.output, filters = shape.filters / call.groups;
  const Index depth = shape.channels / call.groups * shape.vertical.kernel * shape.horizontal.kernel;
  const Index words = call.products == Int8Products::pairs ? divide_up(depth, 2) : divide_up(depth, 4) * (is_crossed ? 2 : 1);
  const Index pitch = pitch_for(4 * words + vector_bytes), slices = divide_up(filters, slice);
  const Blocks blocks(pixels, least(greatest(block_bytes / pitch, 24), most_pixels), call.products);
  // What a row's last word holds beyond the window meets weights of zero.
  parallel_with_memory(blocks.count * call.groups * slices, blocks.count, blocks.largest * pitch, [&](Index begin, Index end, Byte* rows) {
    Sums sums[most_pixels];
    Index places[most_pixels];
    std::uint32_t excess[most_pixels]{};
    for (Index task = begin; task < end;) {
      const Index group = task / slices % call.groups, block = task / slices / call.groups;
      const Index first = blocks.start(block), count = blocks.start(block + 1) - first;
      gather(call, group, first, count, rows, pitch);
      for (Index row = 0; row < count; ++row) places[row] = first + row;
      if (is_crossed) {
        for (Index row = 0; row < count; ++row) write_bits(rows + row * pitch + 2 * depth, Words{}, Whole{});
        find_excess(rows, count, pitch, words, excess);
      }
      for (Index own = task % slices; own < slices && task < end; ++own, ++task) {
        const Index number = group * slices + own;
        Sums start{};
        if (is_crossed || (has_quads && call.is_signed)) {
          start = load_sums(call.totals + number * slice);
          for (Words& half : start.half) half = -(is_crossed ? half : half * 128);
        }
        prefetch_block(call, first + count, count, number, call.groups * slices);
        multiply_slice(call.products, {rows, count, pitch, words, call.weight + number * words * sizeof(Sums), sums, start, excess});
        store_slice(call.epilogue, shape.filters, group * filters + own * slice, least(slice, filters - own * slice), sums, places, count);
      }
    }
  });
}

}  // namespace regluon::REGLUON_ISA
