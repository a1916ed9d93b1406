// Convolution as a matrix product whose rows are read in place, through a table of pointers.
//
// A thread keeps a set of weights and a chunk of positions in its L2 cache. It takes the weights a slice at a time, and
// runs the chunk's tiles past each.
#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index set_floats = 96 << 10;       // of weights, when the input must be read once per set
constexpr Index most_panel_floats = 80 << 10;   // beyond this, the input channels are taken in blocks
constexpr Index cached_input_floats = 104 << 10;
constexpr Index chunk_floats = 24 << 10;  // of inputs and outputs, beside a set of weights
constexpr Index most_tiles = 48;          // of a chunk

template <class Stored>
struct Tile {
  const float* const* rows;  // tile_rows pointers per segment
  Index segments, length;  // the segments before `first_segment` lie in the padding for every row, as do any later ones
  const Index* offsets;  // of each row in the output
  const float* weights;
  Index segment_step;
  Index first_column;
  Epilogue epilogue;
  const Stored* earlier;  // null, or the sums of earlier blocks of channels
  Stored* y;
  Index first_input = 0;  // of the block, or of the columns' group
  Index first_segment = 0;
};

// With a Part, the tile is the one vector of columns that is left after the whole ones.
template <int Rows, int Vectors, class Stored, class Span>
__attribute__((noinline)) void compute_tile(const Tile<Stored>& tile, Span span, Lookahead& ahead) {
  REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
    REGLUON_UNROLL for (int column = 0; column < Vectors * width; column += line_floats) {
      prefetch_element(tile.y, tile.offsets[r] + tile.first_column + column);
      if (tile.epilogue.addend) prefetch_element(static_cast<const Stored*>(tile.epilogue.addend), tile.offsets[r] + tile.first_column + column);
    }
  Floats sums[Rows][Vectors] = {};
  for (Index segment = tile.first_segment; segment < tile.segments; ++segment)
    accumulate<Stored>(sums, tile.rows + segment * tile_rows, 1, tile.weights + segment * tile.segment_step, slice, tile.length, ahead,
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

// A lone position keeps the multipliers busy only with more columns, and each slice is a stream for the prefetcher.
__attribute__((noinline)) void compute_band(const Tile<float>& tile, Index slice_step) {
  constexpr int vectors = band / width;
  Floats sums[vectors] = {};
  for (Index segment = 0; segment < tile.segments; ++segment) {
    const float *const x = tile.rows[segment * tile_rows] + tile.first_input, *weights = tile.weights + segment * tile.segment_step;
    for (Index at = 0; at < tile.length; ++at, weights += slice)
      REGLUON_UNROLL for (int v = 0; v < vectors; ++v) {
        const float* const source = weights + v / tile_vectors * slice_step + v % tile_vectors * width;
        if (v * width % line_floats == 0) prefetch_element(source, 16 * line_floats);
        sums[v] = multiply_add(broadcast(x[at]), load(source, Whole{}), sums[v]);
      }
  }
  const Floats low = broadcast(tile.epilogue.low), high = broadcast(tile.epilogue.high);
  REGLUON_UNROLL for (int v = 0; v < vectors; ++v) {
    const Index column = tile.first_column + v * width, at = tile.offsets[0] + column;
    for (const float* addend : {tile.earlier, static_cast<const float*>(tile.epilogue.addend)})
      if (addend) sums[v] += load(addend + at, Whole{});
    if (tile.epilogue.bias) sums[v] += load(tile.epilogue.bias + column, Whole{});
    store(tile.y + at, clamp(sums[v], low, high), Whole{});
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
    const Index taps = greatest(sweep.taps(), 1), workers = thread_count(), channels = sweep.inputs * sweep.groups;
    positions_ = sweep.batch * sweep.vertical.positions * h.positions;
    tiles_ = divide_up(positions_, tile_rows);
    // The sums of earlier blocks wait in the output, where bfloat16 would round them.
    block_ = is_paired<Stored> ? sweep.inputs : divide_up(sweep.inputs, divide_up(sweep.inputs * taps * band, most_panel_floats));
    merged_ = block_ == sweep.x_pitch && h.taps > 1 && h.taps_are_one_run();
    segments_ = merged_ ? sweep.vertical.taps : sweep.taps();
    depth_ = taps * block_ / per_word<Stored>;
    reads_in_place_ = sweep.weights == Sweep::packed && !is_paired<Stored>;

    // The threads share out whichever is larger, the weights or the input, and each reads all of the other.
    const Index input_floats = sweep.batch * sweep.vertical.input * h.input * channels / per_word<Stored>;
    const Index read_floats = least(input_floats, positions_ * taps * channels);
    input_is_cached_ = read_floats <= cached_input_floats;
    const bool by_columns = input_is_cached_ && tiles_ <= most_tiles && taps * sweep.inputs * sweep.outputs > read_floats;
    const Index unit = reads_in_place_ && positions_ > 1 ? slice : band, units = divide_up(sweep.outputs, unit);
    const Index wanted = by_columns ? least(set_floats / 6 / depth_, sweep.outputs / (4 * workers)) : set_floats / depth_;
    set_columns_ = divide_up(units, divide_up(units, greatest(wanted / unit, 1))) * unit;
    sets_ = divide_up(sweep.outputs, set_columns_);
    const Index moved = divide_up(read_floats, positions_) + set_columns_;  // for each position
    chunk_tiles_ = by_columns || block_ < sweep.inputs ? most_tiles : least(greatest(chunk_floats / (moved * tile_rows), 4), most_tiles);
    chunk_tiles_ = least(chunk_tiles_, tiles_);
    // A task is one set for one stripe of tiles. Blocks are packed for each task.
    const Index least_tiles = by_columns || block_ < sweep.inputs ? 64 : 8;
    stripes_ = greatest(least(divide_up(12 * workers, sets_), tiles_ / least_tiles), 1);
    if (sets_ * stripes_ < 6 * workers && sets_ * stripes_ % workers) stripes_ = least(round_up(stripes_, workers), tiles_);
  }

  void run() const {
    const Index zeros = round_up(sweep_.inputs * (merged_ ? sweep_.horizontal.taps : sweep_.groups), line_floats);
    const Index staging = is_paired<Stored> ? sweep_.taps() * staged_inputs * band : 0;
    const Index panels = reads_in_place_ ? 0 : set_columns_ * depth_ + staging;
    const Index rows = chunk_tiles_ * tile_rows, prepared = sweep_.prologue ? rows * prepared_pitch() : 0;
    const Index workers = thread_count();
    TaskQueue queue(sets_ * stripes_, workers);
    // A pointer takes the room of two floats.
    for_each_worker(workers, panels + zeros + prepared + 2 * rows * segments_, [&](Index worker, float* memory) {
      zero_floats(memory + panels, zeros);
      Held held;
      held.room = memory, held.zeros = memory + panels, held.prepared = memory + panels + zeros;
      held.table = reinterpret_cast<const float**>(held.prepared + prepared);
      queue.work_as(worker, [&](Index task) {
        const Index stripe = task % stripes_, begin = cut(tiles_, stripes_, stripe), end = cut(tiles_, stripes_, stripe + 1);
        for (Index input = 0; input < sweep_.inputs; input += block_) run_set(task / stripes_ * set_columns_, input, begin, end, held);
      });
    });
  }

 private:
  // A worker's memory, and which weights and which chunk are in it.
  struct Held {
    float* room;
    const float* zeros;
    float* prepared;  // the chunk's inputs after the prologue
    const float** table;
    Index first = -1, first_input = -1;
    Panel panel;
    Index first_tile = -1, tiles = 0;
    Index starts[most_tiles + 1];  // each tile's first position
    Index first_segments[most_tiles], last_segments[most_tiles];
    Index pixels[most_tiles * tile_rows], offsets[most_tiles * tile_rows];
  };

  Index prepared_pitch() const { return (divide_up(sweep_.inputs, line_floats) | 1) * line_floats; }  // odd, for the cache's sets

  void hold_weights(Index first, Index columns, Index first_input, Index inputs, Held& held) const {
    if (held.first == first && held.first_input == first_input) return;
    held.first = first, held.first_input = first_input;
    const Index band_floats = band * sweep_.taps() * inputs / per_word<Stored>;
    for (Index index = reads_in_place_ ? 0 : divide_up(columns, band) - 1; index >= 0; --index) {
      float *const room = held.room + index * band_floats, *const staging = held.room + set_columns_ * depth_;
      held.panel = is_paired<Stored> ? paired_panel(sweep_, first + index * band, room, staging)
                                     : weight_panel(sweep_, first + index * band, first_input, inputs, room);
    }
  }

  void hold_chunk(Index first_tile, Index tiles, Held& held) const {
    if (held.first_tile == first_tile && held.tiles == tiles) return;
    held.first_tile = first_tile, held.tiles = tiles;
    for (Index tile = 0; tile <= tiles; ++tile) held.starts[tile] = cut(positions_, tiles_, first_tile + tile);
    Position position(sweep_, held.starts[0]);
    for (Index tile = 0, at = 0; tile < tiles; ++tile)
      for (Index row = 0; row < held.starts[tile + 1] - held.starts[tile]; ++row, ++at, position.advance(sweep_)) {
        held.pixels[at] = position.output_pixel(sweep_), held.offsets[at] = held.pixels[at] * sweep_.y_pitch;
        const float** const entry = held.table + tile * segments_ * tile_rows + row;
        if (sweep_.prologue) *entry = held.prepared + at * prepared_pitch();
        else point_at_inputs(position, held.zeros, entry);
      }
    for (Index tile = 0; tile < tiles; ++tile) {
      const auto is_padding = [&](Index segment) {
        const float* const* const entries = held.table + (tile * segments_ + segment) * tile_rows;
        for (Index row = held.starts[tile + 1] - held.starts[tile]; row-- > 0;)
          if (entries[row] != held.zeros) return false;
        return true;
      };
      Index &first = held.first_segments[tile] = 0, &last = held.last_segments[tile] = segments_;
      while (first < last && is_padding(first)) ++first;
      while (first < last && is_padding(last - 1)) --last;
    }
    if (sweep_.prologue)
      apply_chain(*sweep_.prologue, {held.starts[0], held.starts[tiles] - held.starts[0], 0, sweep_.inputs},
                  static_cast<const float*>(sweep_.x) + held.starts[0] * sweep_.x_pitch, sweep_.x_pitch, held.prepared, prepared_pitch());
  }

  void run_set(Index first, Index first_input, Index begin, Index end, Held& held) const {
    const Index inputs = least(block_, sweep_.inputs - first_input), columns = least(set_columns_, sweep_.outputs - first);
    const bool is_last_block = first_input + inputs == sweep_.inputs;
    const bool is_cold = held.first != first || held.first_input != first_input;
    hold_weights(first, columns, first_input, inputs, held);
    const Index run = merged_ ? sweep_.horizontal.taps : 1, group_outputs = sweep_.outputs / sweep_.groups;
    Tile<Stored> tile{nullptr, segments_, inputs * run / per_word<Stored>, nullptr, nullptr, held.panel.tap_step * run, 0,
                      sweep_.epilogue, nullptr, y_};
    // The addend may be the output itself, so it goes with the first block.
    if (first_input > 0) tile.earlier = y_, tile.epilogue.addend = tile.epilogue.bias = nullptr;
    if (!is_last_block) tile.epilogue.high = __builtin_inff(), tile.epilogue.low = -tile.epilogue.high;

    const Index chunks = divide_up(end - begin, chunk_tiles_), slices = divide_up(columns, slice);
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      const Index first_tile = begin + cut(end - begin, chunks, chunk);
      hold_chunk(first_tile, begin + cut(end - begin, chunks, chunk + 1) - first_tile, held);
      const Index count = held.starts[held.tiles] - held.starts[0];
      const bool ends_set = chunk + 1 == chunks && (end == tiles_ || !is_last_block);
      for (Index left = 0, vectors; left < columns; left += greatest(vectors, 1) * width) {
        vectors = least(slice - left % slice, columns - left) / width;
        tile.weights = held.panel.column(left), tile.first_column = first + left, tile.first_input = first_input;
        if (sweep_.groups > 1) {
          const Index group = (first + left) / group_outputs;
          vectors = least(vectors, ((group + 1) * group_outputs - first - left) / width);
          tile.first_input += group * sweep_.inputs;
        }
        if constexpr (!is_paired<Stored>)
          if (positions_ == 1 && sweep_.groups == 1 && columns - left >= band) {
            tile.rows = held.table, tile.offsets = held.offsets, tile.segments = segments_, vectors = band / width;
            compute_band(tile, held.panel.slice_step);
            continue;
          }
        Lookahead ahead;
        if (left % slice == 0) {
          if (reads_in_place_ && is_cold && chunk == 0 && left + slice < columns) look_ahead_to_slice(first + left + slice, first_input, ahead);
          if (ends_set) look_ahead_to_set(is_last_block ? first + columns : first, is_last_block ? 0 : first_input + inputs, left / slice, slices, ahead);
          if (held.starts[held.tiles] < positions_)
            look_ahead_to_positions(held.starts[held.tiles] + cut(count, slices, left / slice), divide_up(count, slices), first, columns, first_input, inputs, ahead);
          ahead.spread_over(held.tiles * segments_ * (tile.length / piece));
        }
        run_tiles(tile, vectors, columns - left, held, ahead);
      }
      if (sweep_.epilogue.chain && is_last_block) finish_chunk(held.pixels, count, first, columns);
    }
  }

  void run_tiles(Tile<Stored>& tile, Index vectors, Index rest, const Held& held, Lookahead& ahead) const {
    for (Index index = 0; index < held.tiles; ++index) {
      tile.rows = held.table + index * segments_ * tile_rows, tile.offsets = held.offsets + (held.starts[index] - held.starts[0]);
      tile.first_segment = held.first_segments[index], tile.segments = held.last_segments[index];
      with_fixed<tile_rows>(held.starts[index + 1] - held.starts[index], [&](auto fixed) {
        constexpr int rows = fixed.value;
        if (vectors == 0) return compute_tile<rows, 1>(tile, Part{rest}, ahead);
        with_fixed<tile_vectors>(vectors, [&](auto whole) { compute_tile<rows, whole.value>(tile, Whole{}, ahead); });
      });
    }
  }

  void finish_chunk(const Index* pixels, Index count, Index first, Index columns) const {
    const Index stride = sweep_.horizontal.output_stride;
    for (Index begin = 0, end; begin < count; begin = end) {
      for (end = begin + 1; end < count && pixels[end] == pixels[end - 1] + stride;) ++end;
      finish_pixels(sweep_, pixels[begin], end - begin, first, columns);
    }
  }

  REGLUON_INLINE void point_at_inputs(const Position& at, const float* zeros, const float** entry) const {
    const SweepAxis &v = sweep_.vertical, &h = sweep_.horizontal;
    for (Index i = 0, top = at.row * v.stride + v.first; i < v.taps; ++i, top += v.gap)
      for (Index j = 0, left = at.column * h.stride + h.first; j < (merged_ ? 1 : h.taps); ++j, left += h.gap) {
        const bool inside = top >= 0 && top < v.input && left >= 0 && left < h.input;
        *entry = inside ? reinterpret_cast<const float*>(x_ + at.input_offset(sweep_, top, left)) : zeros;
        entry += tile_rows;
      }
  }

  // The inputs and the outputs of some positions, as if they lay on one line.
  void look_ahead_to_positions(Index index, Index count, Index first, Index columns, Index first_input, Index inputs, Lookahead& ahead) const {
    const SweepAxis &v = sweep_.vertical, &h = sweep_.horizontal;
    const Position next(sweep_, index);
    if (sweep_.groups > 1) {
      const Index share = sweep_.outputs / sweep_.groups;
      first_input += first / share * sweep_.inputs, inputs = divide_up(columns, share) * sweep_.inputs;
    }
    if (sets_ == 1 || !input_is_cached_) {
      const Index bottom = next.row * v.stride + v.first + (v.taps - 1) * v.gap;  // the rows above were read before
      const Index read = least(h.stride, h.taps);                                 // pixels of a row, for each position
      ahead.add(x_, next.input_offset(sweep_, bottom, next.column * h.stride + h.first) + first_input, inputs, count * read,
                h.stride / greatest(read, 1) * sweep_.x_pitch);
    }
    if (positions_ * sweep_.outputs <= 8 * cached_input_floats) return;  // a tile's own prefetches are then early enough
    const Index offset = next.output_pixel(sweep_) * sweep_.y_pitch + first, step = h.output_stride * sweep_.y_pitch;
    ahead.add(y_, offset, columns, count, step);
    if (sweep_.epilogue.addend != sweep_.y) ahead.add(static_cast<const Stored*>(sweep_.epilogue.addend), offset, columns, count, step);
  }

  void look_ahead_to_slice(Index first, Index first_input, Lookahead& ahead) const {
    const Index inputs = least(block_, sweep_.inputs - first_input);
    ahead.add(sweep_.weight, first * sweep_.taps() * sweep_.inputs + first_input * slice, inputs * slice, sweep_.taps(), sweep_.inputs * slice);
  }

  // One share of the next set's weights. Those that are read in place need only their first slice.
  void look_ahead_to_set(Index first, Index first_input, Index share, Index shares, Lookahead& ahead) const {
    if (first >= sweep_.outputs) return;
    if (reads_in_place_) return share + 1 == shares ? look_ahead_to_slice(first, first_input, ahead) : void();
    const Index inputs = least(block_, sweep_.inputs - first_input), columns = least(set_columns_, sweep_.outputs - first);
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
  Index positions_, tiles_, block_, segments_, depth_, sets_, set_columns_, chunk_tiles_, stripes_;
  bool merged_, reads_in_place_, input_is_cached_;
};

}  // namespace

void direct_sweep(const Sweep& sweep) {
  if (is_shallow(sweep)) return shallow_sweep(sweep);
  with_image_type(sweep.dtype, [&](auto element) { Direct<decltype(element)>(sweep).run(); });
}

}  // namespace regluon::REGLUON_ISA
