// What the methods of convolution share.
#pragma once

#include "kernels/convolution.h"
#include "kernels/task_queue.h"

namespace regluon::REGLUON_ISA {

// One axis of a sweep. Position p reads the input at p * stride + first + t * gap for each tap t, with the kernel's
// element first_element + t * element_step, and writes the output at p * output_stride + output_first.
struct SweepAxis {
  Index positions, input, stride, first, gap, taps;
  Index output, output_stride, output_first;
  Index kernel, first_element, element_step;

  // Where no tap falls into the padding, a position's taps are one run of memory, which matters with few channels.
  bool taps_are_one_run() const {
    return (gap == 1 || taps == 1) && first >= 0 && (positions - 1) * stride + first + taps <= input;
  }
};

// A convolution, or one phase of its data gradient, which is a convolution with the roles of the channels swapped.
struct Sweep {
  enum Weights { packed, by_output, by_input };  // the last two say which channel is the weight's first axis

  Index batch, inputs, outputs;  // the last two count channels
  SweepAxis vertical, horizontal;
  Dtype dtype;
  const void* x;
  const float* weight;
  Weights weights;
  Epilogue epilogue;
  void* y;
  Index x_pitch = inputs, y_pitch = outputs;  // from pixel to pixel
  Index groups = 1;                           // `inputs` counts one group's channels, and `outputs` those of all
  const Chain* prologue = nullptr;

  Index taps() const { return vertical.taps * horizontal.taps; }
};

constexpr Index slice = tile_columns;

// The weights of one band of outputs or more, for some input channels: in each slice, `slice` floats for each channel,
// tap after tap.
struct Panel {
  const float* data;
  Index tap_step, slice_step;

  const float* column(Index index) const { return data + std::uint64_t(index) / slice * slice_step + std::uint64_t(index) % slice; }
};

// Points into packed weights, and else packs them into `room`.
Panel weight_panel(const Sweep& sweep, Index first_output, Index first_input, Index inputs, float* room);
// The weights for all input channels, as pairs of bfloat16. They pass through `staging`, some channels at a time.
constexpr Index staged_inputs = 32;
Panel paired_panel(const Sweep& sweep, Index first_output, float* room, float* staging);
void look_ahead_to_panel(const Sweep& sweep, Index first_output, Index first_input, Index inputs, Lookahead& ahead);

bool is_shallow(const Sweep& sweep);
void shallow_sweep(const Sweep& sweep);
void direct_sweep(const Sweep& sweep);
void winograd_sweep(const Sweep& sweep);
void direct_weight_gradient(const ConvolutionBackward& call);
void winograd_weight_gradient(const ConvolutionBackward& call);

// NaN stays NaN.
REGLUON_INLINE Floats clamp(Floats values, Floats low, Floats high) {
#if defined(__AVX512F__)  // the compiler would compare and blend
  return _mm512_maskz_min_ps(0xffff, high, _mm512_maskz_max_ps(0xffff, low, values));
#elif defined(__AVX2__)
  return _mm256_min_ps(high, _mm256_max_ps(low, values));
#else
  values = values < low ? low : values;
  return values > high ? high : values;
#endif
}

// The epilogue's chain, on some channels of `count` positions of one line of the output, from its pixel `pixel` on.
inline void finish_pixels(const Sweep& sweep, Index pixel, Index count, Index first, Index channels) {
  const Index stride = sweep.horizontal.output_stride, run = stride == 1 ? count : 1;
  for (Index done = 0; done < count; done += run, pixel += stride) {
    float* const y = static_cast<float*>(sweep.y) + pixel * sweep.y_pitch + first;
    apply_chain(*sweep.epilogue.chain, {pixel, run, first, channels}, y, sweep.y_pitch, y, sweep.y_pitch);
  }
}

// Calls body(worker, memory) on each thread, with `floats` of memory that is the worker's own.
template <class Body>
static void for_each_worker(Index workers, Index floats, const Body& body) {
  floats = round_up(floats, line_floats);
  float* const memory = static_cast<float*>(workspace(workers * floats * sizeof(float)));
  parallel_for(workers, [&](Index begin, Index end) {
    for (Index worker = begin; worker < end; ++worker) body(worker, memory + worker * floats);
  });
}

// For results that are blocks of sums over many chunks. add(block, begin, end, sums, room) fills the sums from a range of
// chunks, and finish(block, sums, room) stores them. With too few blocks to even out the threads' speeds, the chunks are
// shared out too, and the parts are added in a fixed order.
template <class Add, class Finish>
static void sum_blocks(Index blocks, Index chunks, Index sum_floats, Index room_floats, const Add& add,
                       const Finish& finish) {
  sum_floats = round_up(sum_floats, line_floats), room_floats = round_up(room_floats, line_floats);
  const Index threads = thread_count(), spare_parts = threads > 1 ? least(8 * threads / blocks, chunks / 8) : 1;
  const Index parts = greatest(greatest(least(threads / blocks, chunks), spare_parts), 1);
  const Index tasks = blocks * parts, workers = least(threads, tasks), kept = parts > 1 ? tasks : workers;
  float* const sums = static_cast<float*>(workspace((kept * sum_floats + workers * room_floats) * sizeof(float)));
  const auto share_out = [&](Index count, const auto& body) {
    TaskQueue queue(count, workers);
    parallel_for(workers, [&](Index begin, Index end) {
      for (Index worker = begin; worker < end; ++worker)
        queue.work_as(worker, [&](Index task) { body(task, worker, sums + kept * sum_floats + worker * room_floats); });
    });
  };
  share_out(tasks, [&](Index task, Index worker, float* room) {
    float* const own = sums + (parts > 1 ? task : worker) * sum_floats;
    add(task / parts, cut(chunks, parts, task % parts), cut(chunks, parts, task % parts + 1), own, room);
    if (parts == 1) finish(task, own, room);
  });
  if (parts == 1) return;
  share_out(blocks, [&](Index block, Index, float* room) {
    float* const first = sums + block * parts * sum_floats;
    for (Index part = 1; part < parts; ++part) add_floats(first + part * sum_floats, sum_floats, first);
    finish(block, first, room);
  });
}

}  // namespace regluon::REGLUON_ISA
