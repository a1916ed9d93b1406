// Convolutions with short sums and few weights, such as the first layers of mobile networks.
//
// Their tiles take no longer to compute than the direct method takes to set one up, so they go in strips.
#include "kernels/strips.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index most_terms = 64, most_weights = 6 << 10;  // the weights stay in the L1 cache

bool is_plain(const SweepAxis& axis) {
  return axis.taps == 1 && axis.first == 0 && axis.stride == 1 && axis.output_stride == 1 &&
         axis.positions == axis.input && axis.positions == axis.output;
}

// A pointwise convolution sees all its images as one line.
Sweep with_long_lines(Sweep sweep) {
  SweepAxis &v = sweep.vertical, &h = sweep.horizontal;
  if (is_plain(v) && is_plain(h)) {
    h.positions = h.input = h.output = sweep.batch * v.positions * h.positions;
    v.positions = v.input = v.output = sweep.batch = 1;
  }
  return sweep;
}

}  // namespace

bool is_shallow(const Sweep& whole) {
  const Sweep sweep = with_long_lines(whole);
  const SweepAxis& h = sweep.horizontal;
  const Index terms = sweep.taps() * sweep.inputs;
  return sweep.dtype == Dtype::float32 && terms > 0 && terms <= most_terms && terms * sweep.outputs <= most_weights &&
         sweep.vertical.taps <= most_segments && h.positions >= strip_rows && h.taps_are_one_run() &&
         sweep.groups == 1 && !sweep.prologue && (h.taps == 1 || sweep.x_pitch == sweep.inputs);
}

void shallow_sweep(const Sweep& whole) {
  const Sweep sweep = with_long_lines(whole);
  const SweepAxis &v = sweep.vertical, &h = sweep.horizontal;
  const Index band_step = sweep.taps() * sweep.inputs * band, strips = divide_up(h.positions, strip_rows);
  const Index total = sweep.batch * v.positions * strips, workers = thread_count(), tasks = least(total, 16 * workers);
  const bool packed = sweep.weights == Sweep::packed;
  TaskQueue queue(tasks, workers);
  for_each_worker(workers, packed ? 0 : divide_up(sweep.outputs, band) * band_step, [&](Index worker, float* room) {
    for (Index first = 0; !packed && first < sweep.outputs; first += band)
      weight_panel(sweep, first, 0, sweep.inputs, room + first / band * band_step);
    Line line{{}, v.taps, h.taps * sweep.inputs, h.stride * sweep.x_pitch, packed ? sweep.weight : room, sweep.epilogue,
              nullptr, sweep.outputs, h.output_stride * sweep.y_pitch};
    queue.work_as(worker, [&](Index task) {
      const Index last = cut(total, tasks, task + 1);
      for (Index index = cut(total, tasks, task), count; index < last; index += count) {
        const Index image = index / strips / v.positions, row = index / strips % v.positions, first = index % strips;
        for (Index tap = 0, top = row * v.stride + v.first; tap < v.taps; ++tap, top += v.gap) {
          const Index start = ((image * v.input + top) * h.input + h.first) * sweep.x_pitch;
          line.segments[tap] = top >= 0 && top < v.input ? static_cast<const float*>(sweep.x) + start : nullptr;
        }
        const Index output_row = image * v.output + row * v.output_stride + v.output_first;
        const Index pixel = output_row * h.output + h.output_first, offset = pixel * sweep.y_pitch;
        line.y = static_cast<float*>(sweep.y) + offset;
        if (sweep.epilogue.addend) line.epilogue.addend = static_cast<const float*>(sweep.epilogue.addend) + offset;
        count = least(least(strips - first, last - index), sweep.epilogue.chain ? 4 : strips);
        const Index begin = first * strip_rows, end = least((first + count) * strip_rows, h.positions);
        compute_strips(line, begin, end);
        if (sweep.epilogue.chain) finish_pixels(sweep, pixel + begin * h.output_stride, end - begin, 0, sweep.outputs);
      }
    });
  });
}

}  // namespace regluon::REGLUON_ISA
