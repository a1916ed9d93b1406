// Winograd's F(4x4, 3x3) in integers, with a quarter of the products and no rounding.
//
// The transformed data is at most 100 * 255 and the transformed weights at most 144 * 128, so both fit int16. With
// the weights' transform scaled to integers, the result is 576 * y = 9 * 64 * y. The sums wrap around, but 9 has an inverse
// modulo 2^32, which leaves y modulo 2^26. That settles y, as long as it is within 2^25 of a known value: the caller
// splits the channels into enough parts for that.
#include "kernels/int8_tile.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index positions = 36, outputs = 16, most_tiles = 36;
constexpr std::uint32_t inverse_of_9 = 0x38e38e39;
static_assert(inverse_of_9 * 9 == 1);

template <class Read, class Write>
REGLUON_INLINE void transform_data(const Read& read, const Write& write) {
  const Shorts d1 = read(1), d2 = read(2), d3 = read(3), d4 = read(4);
  const Shorts even = d4 - d2, odd = d3 - d1, far_even = d4 - d2 * 4, far_odd = d3 - d1 * 4;
  write(0, (read(0) - d2) * 4 + even);
  write(1, far_even + far_odd), write(2, far_even - far_odd);
  write(3, even + odd * 2), write(4, even - odd * 2);
  write(5, read(5) - d3 - odd * 4);
}

// The last position counts twice, since its weights are halved to fit int16.
template <class Read, class Write>
REGLUON_INLINE void transform_sums(const Read& read, const Write& write) {
  const Words m1 = read(1), m2 = read(2), m3 = read(3), m4 = read(4);
  const Words near_sum = m1 + m2, near_difference = m1 - m2, far_sum = m3 + m4, far_difference = m3 - m4;
  write(0, read(0) + near_sum + far_sum);
  write(1, near_difference + far_difference * 2);
  write(2, near_sum + far_sum * 4);
  write(3, near_difference + (far_difference * 4 + read(5)) * 2);
}

struct Tile { Index image, top, left; };  // of its outputs

// The last row of positions serves only a tile's last row of outputs, which may lie beyond the image; likewise the last
// column. In this order the tiles that need a position are adjacent: too low, whole, too narrow, and both.
struct SortedTiles {
  Tile tiles[most_tiles];
  Index ends[4];

  SortedTiles(Index begin, Index end, Index height, Index breadth) {
    const Index down = divide_up(height, 4), across = divide_up(breadth, 4);
    Index count = 0;
    for (int kind = 0; kind < 4; ends[kind++] = count)
      for (Index number = begin; number < end; ++number) {
        const Tile tile{number / across / down, number / across % down * 4, number % across * 4};
        const bool is_low = tile.top + 4 > height, is_narrow = tile.left + 4 > breadth;
        if (kind == (is_narrow ? 2 + is_low : 1 - is_low)) tiles[count++] = tile;
      }
  }

  Index first_for(Index position) const { return position / 6 == 5 ? ends[0] : 0; }
  Index end_for(Index position) const { return ends[position % 6 == 5 ? 1 : position / 6 == 5 ? 2 : 3]; }
};

// `target` is the tile's row at the first position.
template <bool is_signed>
void prepare_tile(const Int8Convolution& call, const Tile& tile, const Byte* zeros, Byte* target, Index position_step) {
  const ConvolutionAxis &v = call.shape.vertical, &h = call.shape.horizontal;
  const Index channels = call.shape.channels;
  const Byte* pixels[6][6];
  for (Index i = 0, y = tile.top - v.pad; i < 6; ++i, ++y)
    for (Index j = 0, x = tile.left - h.pad; j < 6; ++j, ++x)
      pixels[i][j] = y < 0 || y >= v.input || x < 0 || x >= h.input ? zeros : call.x + ((tile.image * v.input + y) * h.input + x) * channels;
  for (Index start = 0; start < channels; start += slice) {
    const Index at = least(start, channels - slice);  // the last vector may overlap the one before it
    Shorts half[6][6];
    for (int j = 0; j < 6; ++j)
      transform_data([&](int i) { return load_shorts<is_signed>(pixels[i][j] + at); }, [&](int i, Shorts value) { half[i][j] = value; });
    for (int i = 0; i < 6; ++i)
      transform_data([&](int j) { return half[i][j]; },
                     [&](int j, Shorts value) { write_bits(target + (6 * i + j) * position_step + 2 * at, value, Whole{}); });
  }
}

// `centre` is what the results would be if all data lay in the middle of its range.
template <bool accumulates>
void finish_tile(const Sums* products, Index position_step, const Sums& centre, Sums* results) {
  for (int h = 0; h < 2; ++h) {
    const Words middle = centre.half[h], scaled = middle << 6;
    Words half[4][6];
    for (int j = 0; j < 6; ++j)
      transform_sums([&](int i) { return products[(6 * i + j) * position_step].half[h]; }, [&](int i, Words value) { half[i][j] = value; });
    for (int i = 0; i < 4; ++i)
      transform_sums([&](int j) { return half[i][j]; }, [&](int j, Words value) {
        Words& result = results[4 * i + j].half[h];
        result = Words(Ints(value * inverse_of_9 - scaled) >> 6) + (accumulates ? result + middle : middle);
      });
  }
}

}  // namespace

void int8_winograd(const Int8Convolution& call) {
  const ConvolutionShape& shape = call.shape;
  const Index height = shape.vertical.output, breadth = shape.horizontal.output;
  const Index tiles = shape.batch * divide_up(height, 4) * divide_up(breadth, 4);
  const Index words = divide_up(shape.channels, 2 * call.parts), slices = divide_up(shape.filters, slice);
  const Index pitch = pitch_for(4 * words * call.parts);
  // Many weights come from beyond the L2 cache, and then want many tiles at a time.
  const Blocks blocks(tiles, shape.channels * shape.filters > 128 * 128 ? most_tiles : 24, Int8Products::pairs);
  const Index block = blocks.largest;
  const Index data_step = (block | 1) * pitch, sums_step = block | 1;
  const Index data_bytes = positions * data_step, sums_count = positions * sums_step + outputs * block;
  const auto prepare = call.is_signed ? prepare_tile<true> : prepare_tile<false>;
  const Scratch zeros(shape.channels);

  parallel_with_memory(blocks.count * slices, blocks.count, data_bytes + sums_count * sizeof(Sums), [&](Index begin, Index end, Byte* memory) {
    Sums *const products = reinterpret_cast<Sums*>(memory), *const results = products + positions * sums_step;
    Byte* const data = memory + sums_count * sizeof(Sums);
    Index places[most_tiles * outputs];
    for (Index task = begin; task < end;) {
      const SortedTiles sorted(blocks.start(task / slices), blocks.start(task / slices + 1), height, breadth);
      const Index count = sorted.ends[3];
      for (Index index = 0; index < count; ++index) {
        const Tile& tile = sorted.tiles[index];
        prepare(call, tile, static_cast<const Byte*>(zeros.data), data + index * pitch, data_step);
        for (Index output = 0; output < outputs; ++output) {
          const Index y = tile.top + output / 4, x = tile.left + output % 4;
          places[index * outputs + output] = y < height && x < breadth ? (tile.image * height + y) * breadth + x : -1;
        }
      }
      for (Index own = task % slices; own < slices && task < end; ++own, ++task) {
        for (Index part = 0; part < call.parts; ++part) {
          const Index number = own * call.parts + part;
          for (Index position = 0; position < positions; ++position) {
            const Index first = sorted.first_for(position), rows = sorted.end_for(position) - first;
            if (rows > 0)
              multiply_slice(Int8Products::pairs, {data + position * data_step + first * pitch + 4 * words * part, rows, pitch, words,
                                                   call.weight + (number * positions + position) * words * sizeof(Sums),
                                                   products + position * sums_step + first});
          }
          Sums centre = load_sums(call.totals + number * slice);
          for (Words& half : centre.half) half *= call.is_signed ? 0 : 128;
          for (Index index = 0; index < count; ++index)
            (part ? finish_tile<true> : finish_tile<false>)(products + index, sums_step, centre, results + index * outputs);
        }
        store_slice(call.epilogue, shape.filters, own * slice, least(slice, shape.filters - own * slice), results, places, count * outputs);
      }
    }
  });
}

}  // namespace regluon::REGLUON_ISA
