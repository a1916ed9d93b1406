// The weight gradient as the product of the transposed output gradient and the unrolled input, a block at a time.
#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index most_depth = 100;  // rows of words per chunk: a tile's columns of them fill the L1 cache
constexpr Index block_columns = 256, block_floats = 64 << 10;

// Steps of an odd number of cache lines spread the rows of a matrix over all sets of the cache.
constexpr Index padded(Index floats) { return (divide_up(floats, line_floats) | 1) * line_floats; }

template <class Stored>
class WeightGradient {
  static constexpr Index together = per_word<Stored>;  // positions in a row of words

 public:
  explicit WeightGradient(const ConvolutionBackward& call)
      : call_(call), shape_(call.shape), x_(static_cast<const Stored*>(call.x)), dy_(static_cast<const Stored*>(call.dy)) {
    taps_ = shape_.vertical.kernel * shape_.horizontal.kernel;
    positions_ = shape_.batch * shape_.vertical.output * shape_.horizontal.output;
    chunks_ = divide_up(positions_, most_depth * together);
    // A block has all taps of some channels, so that it is one run of each filter's weights.
    channel_blocks_ = divide_up(shape_.channels, round_up(divide_up(block_columns, taps_), width));
    channels_ = least(round_up(divide_up(shape_.channels, channel_blocks_), width), shape_.channels);
    channel_blocks_ = divide_up(shape_.channels, channels_);
    column_step_ = padded(channels_ * taps_);
    filter_blocks_ = divide_up(shape_.filters, greatest(block_floats / (channels_ * taps_), tile_rows));
    const Index threads = thread_count();
    while (blocks() > threads && blocks() % threads && blocks() < 8 * threads && shape_.filters > 48 * filter_blocks_)
      ++filter_blocks_;
    filters_ = divide_up(shape_.filters, filter_blocks_);
    filter_step_ = padded(filters_);
  }

  void run() const {
    sum_blocks(
        blocks(), chunks_, filters_ * column_step_ + filter_step_, most_depth * (filter_step_ + column_step_) + width,
        [&](Index block, Index begin, Index end, float* sums, float* room) { add(block, begin, end, sums, room); },
        [&](Index block, float* sums, float*) { finish(block_at(block), sums); });
  }

 private:
  struct Block { Index first_filter, filters, first_channel, channels; };

  Index blocks() const { return filter_blocks_ * channel_blocks_; }

  Block block_at(Index index) const {
    const Index part = index / channel_blocks_, first_filter = cut(shape_.filters, filter_blocks_, part);
    const Index first_channel = index % channel_blocks_ * channels_;
    return {first_filter, cut(shape_.filters, filter_blocks_, part + 1) - first_filter, first_channel,
            least(channels_, shape_.channels - first_channel)};
  }

  void add(Index index, Index begin, Index end, float* sums, float* room) const {
    const Block block = block_at(index);
    const Index columns = block.channels * taps_;
    float *const gradients = room, *const inputs = room + most_depth * filter_step_;
    float* const bias_sums = sums + filters_ * column_step_;
    zero_floats(bias_sums, filter_step_);
    for (Index chunk = begin; chunk < end; ++chunk) {
      const Index first = cut(positions_, chunks_, chunk), depth = cut(positions_, chunks_, chunk + 1) - first;
      const Index rows = divide_up(depth, together);
      copy_gradients(block, first, depth, gradients);
      unroll_inputs(block, first, depth, inputs);
      if (call_.dbias && block.first_channel == 0)
        for_each_vector<float>(block.filters, [&](Index at, auto span) {
          Floats total{};
          for (Index row = 0; row < rows; ++row) total += word_totals<Stored>(load(gradients + row * filter_step_ + at, span));
          store(bias_sums + at, load(bias_sums + at, span) + total, span);
        });

      Lookahead ahead;
      if (chunk + 1 < end) look_ahead(block, first + depth, depth, ahead);
      else if (index + 1 < blocks() && begin == 0) look_ahead(block_at(index + 1), 0, depth, ahead);
      if (chunk + 1 == end)
        ahead.add(call_.dweight, (block.first_filter * shape_.channels + block.first_channel) * taps_, columns,
                  block.filters, shape_.channels * taps_);
      ahead.spread_over(pieces_of(block.filters, columns, rows));
      multiply({block.filters, columns, rows, gradients, 1, filter_step_, inputs, column_step_, sums, column_step_,
                chunk > begin, call_.dtype}, ahead);
    }
  }

  Index input_offset(Index image, Index top, Index left) const {
    return ((image * shape_.vertical.input + top) * shape_.horizontal.input + left) * shape_.channels;
  }

  // A row of words for each position, or each pair of them. Up to a vector of zeros spills over the last row's end.
  void unroll_inputs(const Block& block, Index first, Index depth, float* target) const {
    const ConvolutionAxis &v = shape_.vertical, &h = shape_.horizontal;
    const Index channels = block.channels, columns = channels * taps_;
    const bool adjacent = channels == shape_.channels && h.dilate == 1;
    Index column = first % h.output, row = first / h.output % v.output, image = first / h.output / v.output;
    for (Index done = 0; done < depth; done += together, target += column_step_) {
      struct { Index image, top, left; } corners[together];
      Index run = adjacent ? h.kernel : 1;
      REGLUON_UNROLL for (auto& corner : corners) {
        corner = {image, row * v.stride - v.pad, column * h.stride - h.pad};
        if (corner.left < 0 || corner.left + h.kernel > h.input) run = 1;
        if (++column < h.output) continue;
        column = 0;
        if (++row == v.output) row = 0, ++image;
      }
      for (Index i = 0; i < v.kernel; ++i)
        for (Index j = 0; j < h.kernel; j += run) {
          const Stored* sources[together];
          REGLUON_UNROLL for (Index k = 0; k < together; ++k) {
            const Index top = corners[k].top + i * v.dilate, left = corners[k].left + j * h.dilate;
            const bool inside = done + k < depth && top >= 0 && top < v.input && left >= 0 && left < h.input;
            sources[k] = inside ? x_ + input_offset(corners[k].image, top, left) + block.first_channel : nullptr;
          }
          fill_words<Stored>(sources, run * channels, target + (i * h.kernel + j) * channels);
        }
      if (columns % width) store(target + columns, Floats{}, Whole{});  // stray denormals would be slow
    }
  }

  void copy_gradients(const Block& block, Index first, Index depth, float* target) const {
    for (Index done = 0; done < depth; done += together, target += filter_step_) {
      const Stored* sources[together];
      REGLUON_UNROLL for (Index k = 0; k < together; ++k)
        sources[k] = done + k < depth ? dy_ + (first + done + k) * shape_.filters + block.first_filter : nullptr;
      fill_words<Stored>(sources, block.filters, target);
    }
  }

  void look_ahead(const Block& block, Index first, Index depth, Lookahead& ahead) const {
    const ConvolutionAxis &v = shape_.vertical, &h = shape_.horizontal;
    ahead.add(dy_, first * shape_.filters + block.first_filter, block.filters, depth, shape_.filters);
    const Index line = first / h.output, bottom = line % v.output * v.stride + (v.kernel - 1) * v.dilate - v.pad;
    const Index offset = input_offset(line / v.output, bottom, first % h.output * h.stride) + block.first_channel;
    const Index skip = h.kernel == 1 ? h.stride : 1;
    ahead.add(x_, offset, block.channels, depth * v.stride * h.stride / skip, shape_.channels * skip);
  }

  void finish(const Block& block, const float* sums) const {
    for (Index filter = 0; filter < block.filters; ++filter) {
      const float* const row = sums + filter * column_step_;
      float* const target = call_.dweight + ((block.first_filter + filter) * shape_.channels + block.first_channel) * taps_;
      if (taps_ == 1) copy_floats(row, block.channels, target);
      else
        transpose(row, block.channels, taps_, block.channels, [&](Index channel, Index tap, Floats values) {
          store_up_to(target + channel * taps_ + tap, values, taps_ - tap);
        });
    }
    if (call_.dbias && block.first_channel == 0)
      copy_floats(sums + filters_ * column_step_, block.filters, call_.dbias + block.first_filter);
  }

  const ConvolutionBackward& call_;
  const ConvolutionShape& shape_;
  const Stored *x_, *dy_;
  Index taps_, positions_, chunks_, channel_blocks_, channels_, column_step_, filter_blocks_, filters_, filter_step_;
};

}  // namespace

void direct_weight_gradient(const ConvolutionBackward& call) {
  with_image_type(call.dtype, [&](auto element) { WeightGradient<decltype(element)>(call).run(); });
}

}  // namespace regluon::REGLUON_ISA
