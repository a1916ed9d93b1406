// A vector holds neighbouring channels, and a tile a few pixels of one row. Tiles follow the order of memory.
#include "kernels/depthwise.h"

#include "kernels/strips.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr int tile = 7;  // its sums, five weights and an input fit in 16 registers
constexpr Index window_floats = 32 << 10;  // of expanded rows, which stay in the L2 cache
constexpr Index cached_floats = 512 << 10;  // prefetching a smaller input costs more than it gains

// Along one axis, tap i of `count` multiplies the input at source + i * source_step by weight + i * weight_step.
struct Taps { Index count, source, source_step, weight, weight_step; };

Taps taps_of_output(const ConvolutionAxis& axis, Index output) {
  return {axis.kernel, output * axis.stride - axis.pad, axis.dilate, 0, 1};
}

// The outputs that have read one input, in rising order.
Taps taps_of_input(const ConvolutionAxis& axis, Index input) {
  Taps taps{0, 0, 1, 0, 0};
  for (Index weight = axis.kernel - 1; weight >= 0; --weight) {
    const Index start = input + axis.pad - weight * axis.dilate, output = start / axis.stride;
    if (start % axis.stride != 0) continue;
    if (taps.count == 0) taps.source = output, taps.weight = weight;
    if (taps.count == 1) taps.source_step = output - taps.source, taps.weight_step = weight - taps.weight;
    ++taps.count;
  }
  return taps;
}

Taps inside(Taps taps, Index length) {
  for (; taps.count > 0 && taps.source < 0; --taps.count) taps.source += taps.source_step, taps.weight += taps.weight_step;
  while (taps.count > 0 && taps.source + (taps.count - 1) * taps.source_step >= length) --taps.count;
  return taps;
}

// A row of `pixels` sums over one image. From one to the next, the taps move by `stride` columns.
struct Row {
  const float* image;
  Index channels, columns, kernel_columns;
  Taps down, across;
  Index pixels, stride, fresh_rows;  // the next row of sums needs `fresh_rows` more rows of the image

  const float* source(Index tap) const { return image + (down.source + tap * down.source_step) * columns * channels; }
  Index weight(Index tap_down, Index tap_across) const {
    return ((down.weight + tap_down * down.weight_step) * kernel_columns + across.weight + tap_across * across.weight_step) *
           channels;
  }
  bool has(Index column) const { return std::uint64_t(column) < std::uint64_t(columns); }

  // Asks for the share of the next rows that goes with one vector of channels in one tile.
  REGLUON_INLINE void prefetch(Index first, Index channel) const {
    const Index last = down.source + (down.count - 1) * down.source_step;
    for (Index row = last + 1; row <= last + fresh_rows; ++row) {
      const Index start = (row * columns + first * stride) * channels + channel * tile * stride;
      for (Index at = 0; at < tile * stride * width; at += line_floats) prefetch_element(image, start + at);
    }
  }
};

// Calls body(count, stride) with the row's own values where a kernel is specialised for them, and otherwise with zeros.
template <class Body>
REGLUON_INLINE void with_known_taps(const Row& row, const Body& body) {
  const Index count = row.across.source_step == 1 ? row.across.count : 0;
  if (count == 3 && row.stride == 1) body(Fixed<3>{}, Fixed<1>{});
  else if (count == 3 && row.stride == 2) body(Fixed<3>{}, Fixed<2>{});
  else if (count == 5 && row.stride == 1) body(Fixed<5>{}, Fixed<1>{});
  else if (count == 5 && row.stride == 2) body(Fixed<5>{}, Fixed<2>{});
  else body(Fixed<0>{}, Fixed<0>{});
}

// Calls use(pixel, tap, input) for each product of a tile with one row of the image, loading each input once.
template <int Count, int Stride, class Span, class Use>
REGLUON_INLINE void slide(const Row& row, const float* source, Index left, Span span, const Use& use) {
  constexpr int reach = (tile - 1) * Stride + Count;
  Index at = left * row.channels;
  REGLUON_UNROLL for (int column = 0; column < reach; ++column, at += row.channels) {
    if (__builtin_expect(!row.has(left + column), 0)) continue;
    const Floats input = load(source + at, span);
    REGLUON_UNROLL for (int tap = 0; tap < Count; ++tap)
      if (const int start = column - tap; start >= 0 && start % Stride == 0 && start / Stride < tile)
        use(start / Stride, tap, input);
  }
}

// The same for one tap of any kernel, as use(pixel, input), and for the first `pixels` of the tile.
template <class Span, class Use>
REGLUON_INLINE void step(const Row& row, const float* source, Index column, Index pixels, Span span, const Use& use) {
  REGLUON_UNROLL for (int pixel = 0; pixel < tile; ++pixel, column += row.stride)
    if (__builtin_expect(pixel < pixels && row.has(column), 1)) use(pixel, load(source + column * row.channels, span));
}

// The sums go to target[offset + pixel * spacing].
void convolve_by_tiles(const Row row, const float* weight, const Epilogue epilogue, float* target, Index offset, Index spacing) {
  const Floats low = broadcast(epilogue.low), high = broadcast(epilogue.high);
  for (Index first = 0; first < row.pixels; first += tile) {
    const Index left = row.across.source + first * row.stride, pixels = row.pixels - first;
    for_each_vector<float>(row.channels, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
      row.prefetch(first, channel);
      Floats sums[tile];
      const Floats bias = epilogue.bias ? load(epilogue.bias + channel, span) : Floats{};
      REGLUON_UNROLL for (int pixel = 0; pixel < tile; ++pixel) sums[pixel] = bias;
      for (Index down = 0; down < row.down.count; ++down) {
        const float* source = row.source(down) + channel;
        for (Index tap = 0; tap < row.across.count; ++tap) {
          const Floats factor = load(weight + row.weight(down, tap) + channel, span);
          step(row, source, left + tap * row.across.source_step, pixels, span,
               [&](int pixel, Floats input) REGLUON_INLINE_LAMBDA { sums[pixel] = multiply_add(input, factor, sums[pixel]); });
        }
      }
      Index at = offset + first * spacing + channel;
      REGLUON_UNROLL for (int pixel = 0; pixel < tile; ++pixel, at += spacing) {
        if (pixel >= pixels) break;
        prefetch_element(target, at + 2 * tile * spacing);
        const float* const addend = static_cast<const float*>(epilogue.addend);
        store(target + at, clamp(addend ? sums[pixel] + load(addend + at, span) : sums[pixel], low, high), span);
      }
    });
  }
}

// For kernels `Across` wide and `Down` high. Each column of inputs is loaded once, and goes into the sums of the pixels
// whose windows hold it. A run of pixels is short enough for its inputs to stay in the L1 cache.
template <int Across, int Down, int Stride>
void convolve_by_columns(const Row row, const float* weight, const Epilogue epilogue, float* target, Index spacing) {
  const Index channels = row.channels, runs = divide_up(row.pixels, 28 / Stride), line = row.source(1) - row.source(0);
  const Floats low = broadcast(epilogue.low), high = broadcast(epilogue.high);
  const Index ahead = row.fresh_rows ? Down * line : 0, next_row = row.pixels * spacing;
  const Index weight_across = row.across.weight_step * channels, weight_down = row.weight(1, 0) - row.weight(0, 0);
  weight += row.weight(0, 0);
  for (Index run = 0, first = 0, last; run < runs; ++run, first = last) {
    last = run + 1 == runs ? row.pixels : first + 28 / Stride;
    for_each_vector<float>(channels, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
      Floats factors[Across][Down];
      REGLUON_UNROLL for (int down = 0; down < Down; ++down) {
        const float* from = weight + down * weight_down + channel;
        REGLUON_UNROLL for (int tap = 0; tap < Across; ++tap, from += weight_across) factors[tap][down] = load(from, span);
      }
      const Floats bias = epilogue.bias ? load(epilogue.bias + channel, span) : Floats{};
      Index column = row.across.source + first * Stride;
      const float* source = row.source(0) + column * channels + channel;
      Floats sums[Across] = {};  // sums[tap] is of the pixel for which the next column is that tap
      // `place` is the column's in the window of the next pixel to be stored.
      const auto take = [&](int place, bool is_inside) REGLUON_INLINE_LAMBDA {
        REGLUON_UNROLL for (int tap = Across - 1; tap > 0; --tap) sums[tap] = sums[tap - 1];
        sums[0] = bias;
        if (is_inside) {
          REGLUON_UNROLL for (int fresh = 0; fresh < Stride; ++fresh) prefetch_element(source, ahead + fresh * line);
          REGLUON_UNROLL for (int down = 0; down < Down; ++down) {
            const Floats input = load(source + down * line, span);
            REGLUON_UNROLL for (int tap = 0; tap < Across; ++tap)
              if (tap <= place && (place - tap) % Stride == 0) sums[tap] = multiply_add(input, factors[tap][down], sums[tap]);
          }
        }
        ++column, source += channels;
      };
      float* result = target + first * spacing + channel;
      const auto pixel = [&](bool is_inside) REGLUON_INLINE_LAMBDA {
        REGLUON_UNROLL for (int place = Across - Stride; place < Across; ++place) take(place, is_inside || row.has(column));
        prefetch_element(result, next_row);
        store(result, clamp(sums[Across - 1], low, high), span);
        result += spacing;
      };
      REGLUON_UNROLL for (int place = 0; place < Across - Stride; ++place) take(place, row.has(column));
      for (Index left = last - first; left > 0; --left) {
        const Index inside = column < 0 ? 0 : least(left, greatest(row.columns - column, 0) / Stride);
        for (const Index edge = left - inside; left > edge; --left) pixel(true);
        if (left > 0) pixel(false);
      }
    });
  }
}

void convolve(const Row& row, const float* weight, const Epilogue& epilogue, float* target, Index offset, Index spacing) {
  with_known_taps(row, [&](auto count, auto step) {
    constexpr int across = decltype(count)::value, stride = decltype(step)::value, fewest = across / 2 + 1;
    if constexpr (across > 0)
      if (!epilogue.addend && row.down.count >= fewest && row.down.count <= across)  // the padding hides the other rows
        return with_fixed<across - fewest + 1>(row.down.count - fewest + 1, [&](auto more) {
          convolve_by_columns<across, fewest + decltype(more)::value - 1, stride>(row, weight, epilogue, target + offset, spacing);
        });
    convolve_by_tiles(row, weight, epilogue, target, offset, spacing);
  });
}

// Adds the share of the row's pixels from `begin` to `end` to the packed gradients. Known taps need whole tiles.
template <int Count, int Stride>
void correlate(const Row row, Index begin, Index end, const float* dy, float* dweight, float* dbias) {
  for (Index first = begin; first < end; first += tile) {
    const Index left = row.across.source + first * row.stride, pixels = Count ? tile : end - first;
    for_each_vector<float>(row.channels, [&](Index channel, auto span) REGLUON_INLINE_LAMBDA {
      row.prefetch(first, channel);
      Floats gradients[tile], total{};
      REGLUON_UNROLL for (int pixel = 0; pixel < tile; ++pixel) {
        const Index at = (first + pixel) * row.channels + channel;
        prefetch_element(dy, at + 2 * tile * row.channels);
        total += gradients[pixel] = pixel < pixels ? load(dy + at, span) : Floats{};
      }
      const auto add = [&](float* sum, Floats part) REGLUON_INLINE_LAMBDA {
        store(sum + channel, load(sum + channel, span) + part, span);
      };
      add(dbias, total);
      for (Index down = 0; down < row.down.count; ++down) {
        const float* source = row.source(down) + channel;
        if constexpr (Count > 0) {
          Floats sums[Count] = {};
          slide<Count, Stride>(row, source, left, span, [&](int pixel, int tap, Floats input) REGLUON_INLINE_LAMBDA {
            sums[tap] = multiply_add(input, gradients[pixel], sums[tap]);
          });
          REGLUON_UNROLL for (int tap = 0; tap < Count; ++tap) add(dweight + row.weight(down, tap), sums[tap]);
        } else {
          for (Index tap = 0; tap < row.across.count; ++tap) {
            Floats sum{};
            step(row, source, left + tap * row.across.source_step, pixels, span,
                 [&](int pixel, Floats input) REGLUON_INLINE_LAMBDA { sum = multiply_add(input, gradients[pixel], sum); });
            add(dweight + row.weight(down, tap), sum);
          }
        }
      }
    });
  }
}

// `index` counts the output's rows through the whole batch.
Row output_row(const ConvolutionShape& shape, const float* x, Index index) {
  const ConvolutionAxis &vertical = shape.vertical, &horizontal = shape.horizontal;
  const bool dense = vertical.stride <= 2 && horizontal.stride <= 2;
  return {x + index / vertical.output * vertical.input * horizontal.input * shape.channels,
          shape.channels, horizontal.input, horizontal.kernel,
          inside(taps_of_output(vertical, index % vertical.output), vertical.input), taps_of_output(horizontal, 0),
          horizontal.output, horizontal.stride, dense ? vertical.stride : 0};
}

// Columns that lie a stride apart have the same taps, so each such set is a convolution of dy with stride 1.
void data_gradient(const DepthwiseBackward& call) {
  const ConvolutionAxis &vertical = call.shape.vertical, &horizontal = call.shape.horizontal;
  const Index channels = call.shape.channels;
  const Epilogue plain{nullptr, nullptr, -__builtin_inff(), __builtin_inff()};
  parallel_for(call.shape.batch * vertical.input, [&](Index begin, Index end) {
    for (Index index = begin; index < end; ++index) {
      const float* image = call.dy + index / vertical.input * vertical.output * horizontal.output * channels;
      const Taps down = inside(taps_of_input(vertical, index % vertical.input), vertical.output);
      for (Index column = 0; column < least(horizontal.stride, horizontal.input); ++column) {
        const Row row{image, channels, horizontal.output, horizontal.kernel, down, taps_of_input(horizontal, column),
                      divide_up(horizontal.input - column, horizontal.stride), 1, column == 0};
        convolve(row, call.weight, plain, call.dx, (index * horizontal.input + column) * channels,
                 horizontal.stride * channels);
      }
    }
  });
}

// Each slice of rows has its own sums. The slices follow from the shape alone, so threads do not change the result.
void parameter_gradients(const DepthwiseBackward& call) {
  const ConvolutionShape& shape = call.shape;
  const Index channels = shape.channels, taps = shape.vertical.kernel * shape.horizontal.kernel;
  const Index rows = shape.batch * shape.vertical.output, pixels = shape.horizontal.output;
  const Index size = round_up((taps + 1) * channels, line_floats);
  Index slices = 1;
  while (slices < 64 && 2 * slices <= rows && 16 * slices * taps <= rows * pixels) slices *= 2;
  auto* sums = static_cast<float*>(workspace(slices * size * sizeof(float)));
  parallel_for(slices, [&](Index begin, Index end) {
    for (Index slice = begin; slice < end; ++slice) {
      float *dweight = sums + slice * size, *dbias = dweight + taps * channels;
      zero_floats(dweight, size);
      for (Index index = cut(rows, slices, slice); index < cut(rows, slices, slice + 1); ++index) {
        Row row = output_row(shape, call.x, index);
        if (!call.dweight) row.down.count = row.fresh_rows = 0;
        const float* dy = call.dy + index * pixels * channels;
        const Index whole = pixels - pixels % tile;
        with_known_taps(row, [&](auto count, auto stride) {
          correlate<decltype(count)::value, decltype(stride)::value>(row, 0, whole, dy, dweight, dbias);
        });
        correlate<0, 0>(row, whole, pixels, dy, dweight, dbias);
      }
    }
  });
  for (Index slice = 1; slice < slices; ++slice) add_floats(sums + slice * size, size, sums);
  if (call.dbias) copy_floats(sums + taps * channels, channels, call.dbias);
  if (call.dweight)
    for (Index channel = 0; channel < channels; ++channel)
      for (Index tap = 0; tap < taps; ++tap) call.dweight[channel * taps + tap] = sums[tap * channels + channel];
}

// The epilogue's chain, on some channels of an output row. `index` counts those through the whole batch.
void finish_row(const DepthwiseForward& call, Index index, Index first, Index channels) {
  const Index pixels = call.shape.horizontal.output, pitch = call.shape.channels;
  float* const y = call.y + index * pixels * pitch + first;
  if (call.epilogue.chain) apply_chain(*call.epilogue.chain, {index * pixels, pixels, first, channels}, y, pitch, y, pitch);
}

Index reach_of(const ConvolutionAxis& axis) { return (axis.kernel - 1) * axis.dilate + 1; }

// One band of channels, for the output rows from `begin` to `end` of one image. The pointwise results go into a
// window of `window_rows` rows that slides down the image.
void expand_and_convolve(const ExpandedDepthwise& call, Index image, Index channel, Index begin, Index end, Index window_rows,
                         float* room) {
  const DepthwiseForward& last = call.depthwise;
  const ConvolutionAxis &v = last.shape.vertical, &h = last.shape.horizontal;
  const Index all = last.shape.channels, channels = least(band, all - channel), row_floats = h.input * channels;
  float *const weight = room, *const window = room + v.kernel * h.kernel * band;
  for (Index tap = 0; tap < v.kernel * h.kernel; ++tap)
    copy_floats(last.weight + tap * all + channel, channels, weight + tap * channels);
  const auto for_band = [&](Epilogue epilogue) {
    if (epilogue.bias) epilogue.bias += channel;
    return epilogue;
  };
  const auto input_row = [&](Index output, Index offset) { return least(greatest(output * v.stride - v.pad + offset, 0), v.input); };
  Line line{{}, 1, call.inputs, call.inputs, call.weight + channel * call.inputs, for_band(call.epilogue), window, channels, channels};
  line.fetches_inputs = last.shape.batch * v.input * h.input * call.inputs > cached_floats;
  if (channel + band < all) {
    const Index tiles = divide_up((end - begin) * v.stride * h.input, tile_rows) * (band / slice);
    line.ahead = line.weights + band * call.inputs, line.ahead_end = line.ahead + band * call.inputs;
    line.pace = divide_up(band * call.inputs / line_floats, tiles);
  }
  for (Index output = begin, top = 0, bottom = 0; output < end; ++output) {
    if (input_row(output, reach_of(v)) > bottom) {
      const Index first = input_row(output, 0), kept = greatest(bottom - first, 0);
      if (kept) __builtin_memmove(window, window + (first - top) * row_floats, kept * row_floats * sizeof(float));
      top = first, bottom = least(top + window_rows, input_row(end - 1, reach_of(v)));
      line.segments[0] = last.x + (image * v.input + top) * h.input * call.inputs;
      compute_strips(line, kept * h.input, (bottom - top) * h.input);
    }
    Row row{window, channels, h.input, h.kernel, inside(taps_of_output(v, output), v.input), taps_of_output(h, 0), h.output, h.stride, 0};
    row.down.source -= top;
    convolve(row, weight, for_band(last.epilogue), last.y, (image * v.output + output) * h.output * all + channel, all);
    finish_row(last, image * v.output + output, channel, channels);
  }
}

}  // namespace

void expanded_depthwise_forward(const ExpandedDepthwise& call) {
  const ConvolutionShape& shape = call.depthwise.shape;
  const ConvolutionAxis &v = shape.vertical, &h = shape.horizontal;
  const Index workers = thread_count(), bands = divide_up(shape.channels, band);
  const Index window_rows = least(greatest(window_floats / (h.input * band), reach_of(v) + v.stride), v.input);
  // Stripes of one image repeat the rows that they share, so there are only as many as the threads need.
  const Index stripes = greatest(least(divide_up(4 * workers, shape.batch * bands), v.output / 14), 1);
  TaskQueue queue(shape.batch * stripes * bands, workers);
  for_each_worker(workers, (v.kernel * h.kernel + window_rows * h.input) * band, [&](Index worker, float* room) {
    queue.work_as(worker, [&](Index task) {
      const Index stripe = task / bands % stripes;
      expand_and_convolve(call, task / bands / stripes, task % bands * band, cut(v.output, stripes, stripe),
                          cut(v.output, stripes, stripe + 1), window_rows, room);
    });
  });
}

void depthwise_forward(const DepthwiseForward& call) {
  const ConvolutionShape& shape = call.shape;
  parallel_for(shape.batch * shape.vertical.output, [&](Index begin, Index end) {
    for (Index index = begin; index < end; ++index) {
      convolve(output_row(shape, call.x, index), call.weight, call.epilogue, call.y,
               index * shape.horizontal.output * shape.channels, shape.channels);
      finish_row(call, index, 0, shape.channels);
    }
  });
}

void depthwise_backward(const DepthwiseBackward& call) {
  if (call.dweight || call.dbias) parameter_gradients(call);
  if (call.dx) data_gradient(call);
}

}  // namespace regluon::REGLUON_ISA
