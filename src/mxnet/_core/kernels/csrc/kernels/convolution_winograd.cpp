// 3x3 convolution and its weight gradient by Winograd's method, in chunks that stay in the L2 cache.
//
// Transformed weights are four times as large, so they are made a block at a time and never go to memory.
// The transforms amplify rounding, so the products are in float32 for bfloat16 images too.
#include "kernels/convolution_parts.h"
#include "kernels/winograd_transforms.h"

namespace regluon::REGLUON_ISA {
namespace {

using winograd::points;
using winograd::transform;

// One matrix per point. The extra line keeps the 36 of them out of each other's cache sets.
constexpr Index point_step(Index floats) { return (divide_up(floats, line_floats) | 1) * line_floats; }

// Channels-last images, seen as a grid of square patches that are 4 apart.
struct Patches {
  Index height, breadth, pitch, first_row, first_column, down, across;

  // Where each pixel of a patch is, or -1 outside the image.
  template <int Size>
  REGLUON_INLINE void locate(Index tile, Index (&offsets)[Size][Size]) const {
    const Index image = tile / across / down, top = tile / across % down * 4 + first_row;
    const Index left = tile % across * 4 + first_column, corner = ((image * height + top) * breadth + left) * pitch;
    REGLUON_UNROLL for (int i = 0; i < Size; ++i)
      REGLUON_UNROLL for (int j = 0; j < Size; ++j) {
        const bool inside = std::uint64_t(top + i) < std::uint64_t(height) && std::uint64_t(left + j) < std::uint64_t(breadth);
        offsets[i][j] = inside ? corner + (i * breadth + j) * pitch : -1;
      }
  }

  // Some channels of the rows of pixels that a range of tiles is the first to touch.
  template <class Stored>
  void look_ahead(const Stored* array, Index begin, Index end, Index first, Index count, Lookahead& ahead) const {
    const auto line = [&](Index tile) {
      const Index stripe = divide_up(tile, across);
      return stripe / down * height + least(stripe % down * 4 - (stripe % down ? first_row : 0), height);
    };
    ahead.add(array, line(begin) * breadth * pitch + first, count, (line(end) - line(begin)) * breadth, pitch);
  }
};

// Transforms `count` channels of one patch. Channel c goes to place(c), in each of the matrices that are `step` apart.
template <class Transform, class Stored, class Place>
REGLUON_INLINE void transform_patch(const Patches& patches, const Stored* array, Index tile, Index count, Index step,
                                    const Place& place) {
  Index offsets[Transform::from][Transform::from];
  patches.locate(tile, offsets);
  for_each_vector<float>(count, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
    float* target = place(channel);
    transform<Transform>(
        [&](int i, int j) REGLUON_INLINE_LAMBDA { return offsets[i][j] < 0 ? Floats{} : load(array + offsets[i][j] + channel, span); },
        [&](int, int, Floats values) REGLUON_INLINE_LAMBDA { store(target, values, Whole{}), target += step; });
  });
}

constexpr Index block = 32;  // of input channels, which lie side by side for each tile and point

// For each of six points, sums (+)= inputs x weights: of some tiles, and one slice of outputs.
struct PointProducts {
  const float *inputs, *weights;
  float* sums;
  Index input_step, weight_step, sum_step;  // from point to point
  Index depth;                              // past one block, the inputs go on `points` points later
  bool add;
};

// The steps are constants here, which `multiply` cannot assume.
template <int Rows, int Vectors>
__attribute__((noinline)) void multiply_points(const PointProducts task, Index begin, Index end, Lookahead& ahead) {
  for (Index point = 0; point < 6; ++point)
    for (Index tile = begin; tile < end; tile += Rows) {
      float* const target = task.sums + point * task.sum_step + tile * slice;
      const float* b = task.weights + point * task.weight_step;
      Floats sums[Rows][Vectors] = {};
      for (Index done = 0; done < task.depth; done += block) {
        const float* a = task.inputs + (done / block * points + point) * task.input_step + tile * block;
        const auto step = [&](int k) REGLUON_INLINE_LAMBDA {
          Floats columns[Vectors];
          REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) columns[v] = load(b + k * slice + v * width, Whole{});
          REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
            REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) add_product<float>(sums[r][v], broadcast(a[r * block + k]), columns[v]);
        };
        ahead.advance();
        Index left = least(block, task.depth - done);
        for (; left >= 4; left -= 4, a += 4, b += 4 * slice) step(0), step(1), step(2), step(3);
        for (; left > 0; --left, ++a, b += slice) step(0);
      }
      REGLUON_UNROLL for (int r = 0; r < Rows; ++r)
        REGLUON_UNROLL for (int v = 0; v < Vectors; ++v) {
          float* const at = target + r * slice + v * width;
          store(at, task.add ? sums[r][v] + load(at, Whole{}) : sums[r][v], Whole{});
        }
    }
}

// The tiles go in groups of two sizes that differ by one, since a small last group could not keep the multipliers busy.
void multiply_points(const PointProducts& task, Index tiles, Index columns, Lookahead& ahead) {
  const Index groups = divide_up(tiles, tile_rows), rows = tiles / groups, larger = tiles % groups * (rows + 1);
  with_fixed<tile_vectors>(divide_up(columns, width), [&](auto vectors) {
    const auto run = [&](Index count, Index begin, Index end) {
      with_fixed<tile_rows>(count, [&](auto fixed) { multiply_points<fixed.value, decltype(vectors)::value>(task, begin, end, ahead); });
    };
    if (larger) run(rows + 1, 0, larger);
    run(rows, larger, tiles);
  });
}

template <class Stored>
class WinogradSweep {
 public:
  explicit WinogradSweep(const Sweep& sweep)
      : sweep_(sweep), x_(static_cast<const Stored*>(sweep.x)), y_(static_cast<Stored*>(sweep.y)) {
    const SweepAxis &v = sweep.vertical, &h = sweep.horizontal;
    const Index down = divide_up(v.positions, 4), across = divide_up(h.positions, 4), threads = thread_count();
    input_ = {v.input, h.input, sweep.x_pitch, v.first, h.first, down, across};
    output_ = {v.output, h.output, sweep.y_pitch, 0, 0, down, across};
    tiles_ = sweep.batch * down * across;
    // Very few tiles are not shared out, since each thread would transform all the weights for them.
    const bool shares_outputs = tiles_ < 8 && sweep.weights == Sweep::packed;
    band_ = shares_outputs ? least(band, round_up(divide_up(sweep.outputs, threads), slice)) : band;
    bands_ = divide_up(sweep.outputs, band_);
    // Few weights are transformed once per thread. Others are redone for each chunk, which must then be long.
    keeps_weights_ = bands_ == 1 && sweep.inputs <= 64 && tiles_ > 36 * threads;
    chunks_ = divide_up(tiles_, keeps_weights_ ? 18 : 48);
    // Threads that share a chunk each transform its input, so they get chunks of their own where those stay long enough.
    if (const Index even = round_up(chunks_, threads); tiles_ >= (bands_ >= threads ? 20 : 2) * even) chunks_ = even;
    const Index most = divide_up(tiles_, chunks_);
    block_ = keeps_weights_ ? 2 * block : block;
    input_step_ = point_step(most * block), sum_step_ = point_step(most * slice);
    weight_step_ = point_step(block_ * (keeps_weights_ ? band : slice));
  }

  void run() const {
    const Index input_floats = divide_up(sweep_.inputs, block) * points * input_step_;
    const Index weight_floats = (keeps_weights_ ? points : 6) * weight_step_, sum_floats = band / slice * points * sum_step_;
    const Index workers = least(thread_count(), chunks_ * bands_);
    const Index tap_step = point_step(block_ * slice), floats = input_floats + weight_floats + sum_floats + 9 * (tap_step + block_ * band);
    TaskQueue queue(chunks_ * bands_, workers);
    for_each_worker(workers, floats, [&](Index worker, float* inputs) {
      float *const weights = inputs + input_floats, *const sums = weights + weight_floats, *const taps = sums + sum_floats;
      Index held_chunk = -1;
      queue.work_as(worker, [&](Index task) {
        const Index chunk = task / bands_, first = cut(tiles_, chunks_, chunk), tiles = cut(tiles_, chunks_, chunk + 1) - first;
        const Index first_output = task % bands_ * band_, outputs = least(band_, sweep_.outputs - first_output);
        if (chunk != held_chunk) transform_inputs(first, tiles, inputs);
        for (Index input = 0; input < sweep_.inputs; input += block_) {
          const Index depth = least(block_, sweep_.inputs - input);
          Panel panel{};
          if (held_chunk < 0 || !keeps_weights_) panel = weight_panel(sweep_, first_output, input, depth, taps + 9 * tap_step);
          Lookahead ahead;
          look_ahead(task, input, first, tiles, ahead);
          ahead.spread_over(points * divide_up(tiles, tile_rows) * divide_up(outputs, slice) * divide_up(depth, block), 16);
          // Weights that are not kept are transformed for one row of points at a time, and so never leave the L1 cache.
          for (Index left = 0; left < outputs; left += slice) {
            // In a panel, the nine taps may all lie in one set of that cache.
            for (Index tap = 0; panel.data && tap < 9; ++tap)
              copy_floats(panel.column(left) + tap * panel.tap_step, depth * slice, taps + tap * tap_step);
            for (Index row = 0; row < 6; ++row) {
              float* const room = keeps_weights_ ? weights + 6 * row * weight_step_ + left * depth : weights;
              const Index columns = least(slice, outputs - left);
              if (panel.data) with_fixed<6>(row + 1, [&](auto fixed) { transform_weights<fixed.value - 1>(taps, tap_step, depth, columns, room); });
              multiply_points({inputs + (input / block * points + 6 * row) * input_step_, room, sums + (left / slice * points + 6 * row) * sum_step_,
                               input_step_, weight_step_, sum_step_, depth, input > 0}, tiles, columns, ahead);
            }
          }
        }
        for (Index tile = 0; tile < tiles; ++tile) finish_tile(first + tile, first_output, outputs, sums + tile * slice);
        held_chunk = chunk;
      });
    });
  }

 private:
  void transform_inputs(Index first, Index tiles, float* inputs) const {
    for (Index tile = 0; tile < tiles; ++tile)
      transform_patch<winograd::Input>(input_, x_, first + tile, sweep_.inputs, input_step_, [&](std::uint64_t channel) {
        return inputs + channel / block * points * input_step_ + tile * block + channel % block;
      });
  }

  // One slice, for the six points of one row.
  template <int Row>
  void transform_weights(const float* source, Index tap_step, Index depth, Index columns, float* target) const {
    const Index step = weight_step_;
    for (Index first = 0; first < depth * slice; first += slice)
      for (Index at = first; at < first + columns; at += width) {
        Floats taps[3], halfway[3], results[6];
        REGLUON_UNROLL for (int j = 0; j < 3; ++j) {
          REGLUON_UNROLL for (int i = 0; i < 3; ++i) taps[i] = load(source + (i * 3 + j) * tap_step + at, Whole{});
          winograd::Weight::apply(taps, results);
          halfway[j] = results[Row];
        }
        winograd::Weight::apply(halfway, results);
        REGLUON_UNROLL for (int j = 0; j < 6; ++j) store(target + j * step + at, results[j], Whole{});
      }
  }

  void look_ahead(Index task, Index input, Index first, Index tiles, Lookahead& ahead) const {
    const bool is_last = input + block_ >= sweep_.inputs;
    const Index first_output = task % bands_ * band_, next_input = is_last ? 0 : input + block_;
    if (!keeps_weights_) {
      const Index next_output = is_last ? (task + 1) % bands_ * band_ : first_output;
      look_ahead_to_panel(sweep_, next_output, next_input, least(block_, sweep_.inputs - next_input), ahead);
    }
    if (!is_last) return;
    const Index outputs = least(band_, sweep_.outputs - first_output), lead = keeps_weights_ ? tiles : 0;
    output_.look_ahead(y_, first + lead, first + lead + tiles, first_output, outputs, ahead);
    if (keeps_weights_) input_.look_ahead(x_, first + tiles, first + 2 * tiles, 0, sweep_.inputs, ahead);
  }

  void finish_tile(Index tile, Index first_output, Index outputs, const float* sums) const {
    Index offsets[4][4];
    output_.locate(tile, offsets);
    const Epilogue epilogue = sweep_.epilogue;
    const Floats low = broadcast(epilogue.low), high = broadcast(epilogue.high);
    const Index step = sum_step_;
    const Stored* const addend = static_cast<const Stored*>(epilogue.addend);
    Stored* const y = y_;
    for_each_vector<float>(outputs, [&](Index column, auto span) REGLUON_INLINE_LAMBDA {
      const Floats bias = epilogue.bias ? load(epilogue.bias + first_output + column, span) : Floats{};
      const float* const source = sums + std::uint64_t(column) / slice * points * step + std::uint64_t(column) % slice;
      transform<winograd::Output>(
          [&](int i, int j) REGLUON_INLINE_LAMBDA { return load(source + (i * 6 + j) * step, Whole{}); },
          [&](int i, int j, Floats values) REGLUON_INLINE_LAMBDA {
            if (offsets[i][j] < 0) return;
            const Index at = offsets[i][j] + first_output + column;
            if (addend) values += load(addend + at, span);
            store_sums(y + at, clamp(values + bias, low, high), span);
          });
    });
    if (!epilogue.chain) return;
    const Index pixel = offsets[0][0] / sweep_.y_pitch, count = least(4, output_.breadth - pixel % output_.breadth);
    for (Index row = 0; row < 4 && offsets[row][0] >= 0; ++row)
      finish_pixels(sweep_, pixel + row * output_.breadth, count, first_output, outputs);
  }

  const Sweep& sweep_;
  const Stored* x_;
  Stored* y_;
  Patches input_, output_;
  Index tiles_, band_, bands_, chunks_, block_, input_step_, weight_step_, sum_step_;
  bool keeps_weights_;
};

// For each point, the sum over tiles of (transformed dy) x (transformed x), in blocks of band x band.
template <class Stored>
void weight_gradient(const ConvolutionBackward& call) {
  const Stored *const x = static_cast<const Stored*>(call.x), *const dy = static_cast<const Stored*>(call.dy);
  const ConvolutionShape& shape = call.shape;
  const ConvolutionAxis &v = shape.vertical, &h = shape.horizontal;
  const Index down = divide_up(v.output, 4), across = divide_up(h.output, 4), tiles = shape.batch * down * across;
  const Patches input{v.input, h.input, shape.channels, -v.pad, -h.pad, down, across};
  const Patches output{v.output, h.output, shape.filters, 0, 0, down, across};
  const Index chunks = divide_up(tiles, 32), channel_blocks = divide_up(shape.channels, band);
  const Index step = point_step(divide_up(tiles, chunks) * band);
  constexpr Index sum_step = point_step(band * band);

  const auto add = [&](Index block, Index begin, Index end, float* sums, float* room) {
    const Index first_filter = block / channel_blocks * band, filters = least(band, shape.filters - first_filter);
    const Index first_channel = block % channel_blocks * band, channels = least(band, shape.channels - first_channel);
    float *const gradients = room, *const inputs = room + points * step, *const bias_sums = sums + points * sum_step;
    zero_floats(bias_sums, band);
    for (Index chunk = begin; chunk < end; ++chunk) {
      const Index first = cut(tiles, chunks, chunk), depth = cut(tiles, chunks, chunk + 1) - first;
      for (Index tile = 0; tile < depth; ++tile) {
        transform_patch<winograd::OutputGradient>(output, dy + first_filter, first + tile, filters, step,
                                                  [&](Index filter) { return gradients + tile * band + filter; });
        transform_patch<winograd::Input>(input, x + first_channel, first + tile, channels, step,
                                         [&](Index channel) { return inputs + tile * band + channel; });
        if (!call.dbias || first_channel > 0) continue;
        Index offsets[4][4];
        output.locate(first + tile, offsets);
        for_each_vector<float>(filters, [&](Index at, auto span) {
          Floats total{};
          for (const auto& row : offsets)
            for (const Index offset : row)
              if (offset >= 0) total += load(dy + offset + first_filter + at, span);
          store(bias_sums + at, load(bias_sums + at, span) + total, span);
        });
      }
      Lookahead ahead;
      if (chunk + 1 < end) {
        output.look_ahead(dy, first + depth, first + 2 * depth, first_filter, filters, ahead);
        input.look_ahead(x, first + depth, first + 2 * depth, first_channel, channels, ahead);
      } else {
        ahead.add(call.dweight, (first_filter * shape.channels + first_channel) * 9, channels * 9, filters, shape.channels * 9);
      }
      ahead.spread_over(points * pieces_of(filters, channels, depth));
      for (Index point = 0; point < points; ++point)
        multiply({filters, channels, depth, gradients + point * step, 1, band, inputs + point * step, band,
                  sums + point * sum_step, band, chunk > begin}, ahead);
    }
  };

  const auto finish = [&](Index block, const float* sums, float* taps) {
    const Index first_filter = block / channel_blocks * band, filters = least(band, shape.filters - first_filter);
    const Index first_channel = block % channel_blocks * band, channels = least(band, shape.channels - first_channel);
    for (Index filter = 0; filter < filters; ++filter) {
      for (Index at = 0; at < channels; at += width)
        transform<winograd::WeightGradient>(
            [&](int i, int j) REGLUON_INLINE_LAMBDA { return load(sums + (i * 6 + j) * sum_step + filter * band + at, Whole{}); },
            [&](int i, int j, Floats values) REGLUON_INLINE_LAMBDA { store(taps + (i * 3 + j) * band + at, values, Whole{}); });
      float* const target = call.dweight + ((first_filter + filter) * shape.channels + first_channel) * 9;
      transpose(taps, band, 9, channels,
                [&](Index channel, Index tap, Floats values) { store_up_to(target + channel * 9 + tap, values, 9 - tap); });
    }
    if (call.dbias && first_channel == 0) copy_floats(sums + points * sum_step, filters, call.dbias + first_filter);
  };

  sum_blocks(divide_up(shape.filters, band) * channel_blocks, chunks, points * sum_step + band, 2 * points * step, add, finish);
}

}  // namespace

void winograd_sweep(const Sweep& sweep) {
  with_image_type(sweep.dtype, [&](auto element) { WinogradSweep<decltype(element)>(sweep).run(); });
}

void winograd_weight_gradient(const ConvolutionBackward& call) {
  with_image_type(call.dtype, [&](auto element) { weight_gradient<decltype(element)>(call); });
}

}  // namespace regluon::REGLUON_ISA
