// Convolution as a matrix product whose rows are read in place, through a table of pointers.
//
// A thread keeps a set of weight panels in its L2 cache, and runs tiles of output positions past it.
#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index set_floats = 96 << 10;       // of weights, when the input must be read once per set
constexpr Index most_panel_floats = 80 << 10;   // beyond this, the input channels are taken in blocks
constexpr Index cached_input_floats = 104 << 10;

template <class Stored>
struct Tile {
  const float* const* rows;  // tile_rows pointers per segment
  Index segments, length;
  const Index* offsets;  // of each row in the output
  const float* weights;
  Index segment_step;
  Index first_column;
  Epilogue epilogue;
  const Stored* earlier;  // null, or the sums of earlier blocks of channels
  Stored* y;
  Index first_input = 0;  // of the columns' group
};

// With a Part, the tile is the one vector of columns that is left after the whole ones.
template <int Rows, int Vectors, class Stored, class Span>
__attribute__((noinline)) void compute_tile(const Tile<Stored>& tile, Span span, Lookahead& ahead) {
  Floats sums[Rows][Vectors] = {};
  for (Index segment = 0; segment < tile.segments; ++segment)
    accumulate<Stored>(sums, tile.rows + segment * tile_rows, 1, tile.weights + segment * tile.segment_step, band, tile.length, ahead,
                       tile.first_input);
  for (const Stored* addend : {tile.earlier, static_cast<const Stored*>(tile.epilogue.addend)})
    if (addend) {
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r) {
        const Stored* const row = addend + tile.offsets[r] + tile.first_column;
        REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) sums[r][v] += load(row + v * width, span);
      }
    }
  if (const float* bias = tile.epilogue.bias) {
    REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) {
      const Floats shift = load(bias + tile.first_column + v * width, span);
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r) sums[r][v] += shift;
    }
  }
  const Floats low = broadcast(tile.epilogue.low), high = broadcast(tile.epilogue.high);
  Stored* const y = tile.y + tile.first_column;
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r) {
    Stored* const row = y + tile.offsets[r];
    REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) store_sums(row + v * width, clamp(sums[r][v], low, high), span);
  }
}

// Output positions in order, with their coordinates.
struct Position {
  Index image, row, column;

  Position(const Sweep& sweep, Index index)
      : image(index / sweep.horizontal.positions / sweep.vertical.positions),
        row(index / sweep.horizontal.positions % sweep.vertical.positions),
        column(index % sweep.horizontal.positions) {}

  void advance(const Sweep& sweep) {
    if (++column < sweep.horizontal.positions) return;
    column = 0;
    if (++row == sweep.vertical.positions) row = 0, ++image;
  }

  Index input_offset(const Sweep& sweep, Index top, Index left) const {
    return ((image * sweep.vertical.input + top) * sweep.horizontal.input + left) * sweep.x_pitch;
  }

  Index output_pixel(const Sweep& sweep) const {
    const SweepAxis &v = sweep.vertical, &h = sweep.horizontal;
    const Index line = image * v.output + row * v.output_stride + v.output_first;
    return line * h.output + column * h.output_stride + h.output_first;
  }
};

template <class Stored>
class Direct {
 public:
  explicit Direct(const Sweep& sweep)
      : sweep_(sweep), x_(static_cast<const Stored*>(sweep.x)), y_(static_cast<Stored*>(sweep.y)) {
    const SweepAxis& h = sweep.horizontal;
    const Index taps = greatest(sweep.taps(), 1), bands = divide_up(sweep.outputs, band);
    positions_ = sweep.batch * sweep.vertical.positions * h.positions;
    tiles_ = divide_up(positions_, tile_rows);
    // The sums of earlier blocks wait in the output, where bfloat16 would round them.
    block_ = is_paired<Stored> ? sweep.inputs : divide_up(sweep.inputs, divide_up(sweep.inputs * taps * band, most_panel_floats));
    merged_ = block_ == sweep.x_pitch && h.taps > 1 && h.taps_are_one_run();
    segments_ = merged_ ? sweep.vertical.taps : sweep.taps();
    panel_floats_ = taps * block_ / per_word<Stored> * band;
    reads_in_place_ = sweep.weights == Sweep::packed && !is_paired<Stored>;
    const bool input_is_cached = positions_ * sweep.inputs <= cached_input_floats * per_word<Stored>;
    sets_ = divide_up(bands, greatest((input_is_cached ? set_floats / 6 : set_floats) / panel_floats_, 1));
    set_bands_ = divide_up(bands, sets_);
    sets_ = divide_up(bands, set_bands_);
  }

  void run() const {
    const Index zeros = round_up(sweep_.inputs * (merged_ ? sweep_.horizontal.taps : sweep_.groups), line_floats);
    const Index prepared = sweep_.prologue ? tile_rows * prepared_pitch() : 0;
    const Index staging = is_paired<Stored> ? sweep_.taps() * staged_inputs * band : 0;
    const Index panels = reads_in_place_ ? 0 : set_bands_ * panel_floats_ + staging;
    const Index table = segments_ * tile_rows * 2;  // a pointer takes the room of two floats
    // A task is one set for one stripe of tiles.
    const Index workers = thread_count(), least_tiles = block_ < sweep_.inputs ? 64 : 8;  // blocks are packed per task
    const Index stripes = greatest(least(divide_up(12 * workers, sets_), tiles_ / least_tiles), least(divide_up(workers, sets_), tiles_));
    TaskQueue queue(sets_ * stripes, workers);
    for_each_worker(workers, panels + zeros + prepared + table, [&](Index worker, float* memory) {
      zero_floats(memory + panels, zeros);
      Held held{memory, memory + panels, memory + panels + zeros, reinterpret_cast<const float**>(memory + panels + zeros + prepared)};
      queue.work_as(worker, [&](Index task) {
        const Index stripe = task % stripes, begin = cut(tiles_, stripes, stripe), end = cut(tiles_, stripes, stripe + 1);
        for (Index input = 0; input < sweep_.inputs; input += block_)
          run_set(task / stripes * set_bands_ * band, input, begin, end, held);
      });
    });
  }

 private:
  // A worker's memory, and which weights are in it.
  struct Held {
    float* room;
    const float* zeros;
    float* prepared;  // a tile's inputs after the prologue
    const float** table;
    Index first = -1, first_input = -1;
    Panel panel{};
  };

  Index prepared_pitch() const { return (divide_up(block_, line_floats) | 1) * line_floats; }  // odd, for the cache's sets

  void run_set(Index first, Index first_input, Index begin, Index end, Held& held) const {
    const Index inputs = least(block_, sweep_.inputs - first_input), columns = least(set_bands_ * band, sweep_.outputs - first);
    const bool is_last_block = first_input + inputs == sweep_.inputs;
    if (held.first != first || held.first_input != first_input) {
      held.first = first, held.first_input = first_input;
      for (Index index = divide_up(columns, band) - 1; index >= 0; --index) {
        float *const room = held.room + index * panel_floats_, *const staging = held.room + set_bands_ * panel_floats_;
        held.panel = is_paired<Stored> ? paired_panel(sweep_, first + index * band, room, staging)
                                       : weight_panel(sweep_, first + index * band, first_input, inputs, room);
      }
    }
    const Panel panel = held.panel;
    const float** const table = held.table;
    const Index band_step = reads_in_place_ ? sweep_.taps() * panel.tap_step : panel_floats_;
    const Index run = merged_ ? sweep_.horizontal.taps : 1;

    Index pixels[tile_rows], offsets[tile_rows];
    const Index group_outputs = sweep_.outputs / sweep_.groups;
    const Index length = inputs * run / per_word<Stored>;
    Tile<Stored> tile{table, segments_, length, offsets, nullptr, panel.tap_step * run, 0, sweep_.epilogue, nullptr, y_};
    // The addend may be the output itself, so it goes with the first block.
    if (first_input > 0) tile.earlier = y_, tile.epilogue.addend = tile.epilogue.bias = nullptr;
    if (!is_last_block) tile.epilogue.high = __builtin_inff(), tile.epilogue.low = -tile.epilogue.high;

    const Index pieces = segments_ * pieces_of(tile_rows, columns, tile.length);
    const Index last_tiles = least(tiles_, 32);  // during which the next set's weights are fetched
    Position position(sweep_, cut(positions_, tiles_, begin));
    for (Index index = begin, done = cut(positions_, tiles_, begin); index < end; ++index) {
      const Index rows = cut(positions_, tiles_, index + 1) - done;
      done += rows;
      for (Index row = 0; row < rows; ++row, position.advance(sweep_)) {
        pixels[row] = position.output_pixel(sweep_), offsets[row] = pixels[row] * sweep_.y_pitch;
        point_at_inputs(position, first_input, held.zeros, table + row);
      }
      if (sweep_.prologue) {
        apply_chain(*sweep_.prologue, {done - rows, rows, first_input, inputs}, table[0], sweep_.x_pitch, held.prepared, prepared_pitch());
        for (Index row = 0; row < rows; ++row) table[row] = held.prepared + row * prepared_pitch();
      }
      Lookahead ahead;
      look_ahead_to_tile(position, first, columns, first_input, inputs, ahead);
      if (!is_last_block) look_ahead_to_weights(first, first_input + inputs, index - begin, end - begin, ahead);
      else if (first + columns < sweep_.outputs && tiles_ - index <= last_tiles)
        look_ahead_to_weights(first + columns, 0, index - (tiles_ - last_tiles), last_tiles, ahead);
      ahead.spread_over(pieces);
      for (Index left = 0, vectors; left < columns; left += greatest(vectors, 1) * width) {
        vectors = least(tile_columns, columns - left) / width;
        if (sweep_.groups > 1) {
          const Index group = std::uint32_t(first + left) / std::uint32_t(group_outputs);
          vectors = least(vectors, least((group + 1) * group_outputs - first - left, band - left % band) / width);
          tile.first_input = group * sweep_.inputs;
        }
        tile.weights = panel.data + left / band * band_step + left % band, tile.first_column = first + left;
        // A lone pixel needs more sums to keep the multipliers busy, and a whole band is one run of memory.
        if (rows == 1 && sweep_.groups == 1 && left % band == 0 && columns - left >= band) {
          vectors = band / width;
          compute_tile<1, band / width>(tile, Whole{}, ahead);
          continue;
        }
        with_fixed<tile_rows>(rows, [&](auto fixed) {
          constexpr int count = fixed.value;
          if (vectors == 0) return compute_tile<count, 1>(tile, Part{columns - left}, ahead);
          with_fixed<tile_vectors>(vectors, [&](auto whole) { compute_tile<count, whole.value>(tile, Whole{}, ahead); });
        });
      }
      if (!sweep_.epilogue.chain || !is_last_block) continue;
      const bool is_one_run = sweep_.horizontal.output_stride == 1 && pixels[rows - 1] - pixels[0] == rows - 1;
      for (Index row = 0; row < (is_one_run ? 1 : rows); ++row) finish_pixels(sweep_, pixels[row], is_one_run ? rows : 1, first, columns);
    }
  }

  REGLUON_INLINE void point_at_inputs(const Position& at, Index first_input, const float* zeros, const float** entry) const {
    const SweepAxis &v = sweep_.vertical, &h = sweep_.horizontal;
    for (Index i = 0, top = at.row * v.stride + v.first; i < v.taps; ++i, top += v.gap)
      for (Index j = 0, left = at.column * h.stride + h.first; j < (merged_ ? 1 : h.taps); ++j, left += h.gap) {
        const bool inside = top >= 0 && top < v.input && left >= 0 && left < h.input;
        *entry = inside ? reinterpret_cast<const float*>(x_ + at.input_offset(sweep_, top, left) + first_input) : zeros;
        entry += tile_rows;
      }
  }

  REGLUON_INLINE void look_ahead_to_tile(const Position& next, Index first, Index columns, Index first_input, Index inputs,
                                         Lookahead& ahead) const {
    const SweepAxis &v = sweep_.vertical, &h = sweep_.horizontal;
    if (sweep_.groups > 1) {
      const Index bottom = next.row * v.stride + v.first + (v.taps - 1) * v.gap, share = sweep_.outputs / sweep_.groups;
      ahead.add(x_, next.input_offset(sweep_, bottom, next.column * h.stride + h.first) + first / share * sweep_.inputs,
                divide_up(columns, share) * sweep_.inputs, tile_rows, h.stride * sweep_.x_pitch);
    } else if (sets_ == 1 || positions_ * sweep_.inputs > cached_input_floats * per_word<Stored>) {
      const Index bottom = next.row * v.stride + v.first + (v.taps - 1) * v.gap;  // the rows above were read before
      ahead.add(x_, next.input_offset(sweep_, bottom, next.column * h.stride + h.first) + first_input, inputs, tile_rows,
                h.stride * sweep_.x_pitch);
    }
    const Index offset = next.output_pixel(sweep_) * sweep_.y_pitch + first, step = h.output_stride * sweep_.y_pitch;
    ahead.add(y_, offset, columns, tile_rows, step);
    if (sweep_.epilogue.addend != sweep_.y) ahead.add(static_cast<const Stored*>(sweep_.epilogue.addend), offset, columns, tile_rows, step);
  }

  // One share of the next set's weights.
  REGLUON_INLINE void look_ahead_to_weights(Index first, Index first_input, Index share, Index shares, Lookahead& ahead) const {
    const Index inputs = least(block_, sweep_.inputs - first_input), columns = least(set_bands_ * band, sweep_.outputs - first);
    const Index elements = sweep_.vertical.kernel * sweep_.horizontal.kernel, step = sweep_.inputs * elements;
    if (sweep_.weights == Sweep::by_input) {
      const Index begin = cut(inputs, shares, share), end = cut(inputs, shares, share + 1);
      ahead.add(sweep_.weight, ((first_input + begin) * sweep_.outputs + first) * elements, columns * elements, end - begin,
                sweep_.outputs * elements);
    } else if (inputs == sweep_.inputs) {
      const Index begin = cut(columns * step, shares, share);
      ahead.add(sweep_.weight, first * step + begin, cut(columns * step, shares, share + 1) - begin);
    } else {
      const Index begin = cut(inputs, shares, share);
      look_ahead_to_panel(sweep_, first, first_input + begin, cut(inputs, shares, share + 1) - begin, ahead);
    }
  }

  const Sweep& sweep_;
  const Stored* x_;
  Stored* y_;
  Index positions_, tiles_, block_, segments_, panel_floats_, sets_, set_bands_;
  bool merged_, reads_in_place_;
};

}  // namespace

void direct_sweep(const Sweep& sweep) {
  if (is_shallow(sweep)) return shallow_sweep(sweep);
  with_image_type(sweep.dtype, [&](auto element) { Direct<decltype(element)>(sweep).run(); });
}

}  // namespace regluon::REGLUON_ISA
