// Describes a convolution or its data gradient as sweeps, chooses the method, and packs weights.
#include "kernels/convolution_parts.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr float infinity = __builtin_inff();

SweepAxis forward_axis(const ConvolutionAxis& axis) {
  SweepAxis sweep{};
  sweep.positions = axis.output;
  sweep.taps = axis.kernel;
  sweep.input = axis.input, sweep.first = -axis.pad, sweep.stride = axis.stride, sweep.gap = axis.dilate;
  sweep.output = axis.output, sweep.output_first = 0, sweep.output_stride = 1;
  sweep.kernel = axis.kernel, sweep.first_element = 0, sweep.element_step = 1;
  return sweep;
}

// Evenly spaced elements of a kernel's axis.
struct Taps { Index count, last, step; };

// The inputs at phase, phase + stride, ... are all reached by the same elements of the kernel.
Taps taps_reaching(const ConvolutionAxis& axis, Index phase) {
  Taps taps{};
  taps.step = 1;
  for (Index element = 0; element < axis.kernel; ++element) {
    if ((phase + axis.pad - element * axis.dilate) % axis.stride != 0) continue;
    if (taps.count > 0) taps.step = element - taps.last;
    taps.last = element;
    ++taps.count;
  }
  return taps;
}

// Reads the output's gradient, through the kernel in reverse, and writes one phase of the input's.
SweepAxis gradient_axis(const ConvolutionAxis& axis, Index phase) {
  const Taps taps = taps_reaching(axis, phase);
  SweepAxis sweep{};
  sweep.positions = divide_up(axis.input - phase, axis.stride);
  sweep.taps = taps.count;
  sweep.input = axis.output, sweep.stride = 1;
  sweep.first = (phase + axis.pad - taps.last * axis.dilate) / axis.stride;
  sweep.gap = taps.step * axis.dilate / axis.stride;
  sweep.output = axis.input, sweep.output_first = phase, sweep.output_stride = axis.stride;
  sweep.kernel = axis.kernel, sweep.first_element = taps.last, sweep.element_step = -taps.step;
  return sweep;
}

// Winograd's method does a quarter of the products, on 4x4 tiles of the output, but must transform the data and the
// weights. That pays with enough channels, and enough outputs per weight: more of them against bfloat16 products.
bool uses_winograd(const ConvolutionShape& shape, ConvolutionMethod method, Dtype dtype, bool is_packed = false) {
  for (const ConvolutionAxis& axis : {shape.vertical, shape.horizontal})
    if (axis.kernel != 3 || axis.stride != 1 || axis.dilate != 1 || axis.pad > 2) return false;
  if (method != ConvolutionMethod::fastest) return method == ConvolutionMethod::winograd;
  const Index tiles = shape.batch * divide_up(shape.vertical.output, 4) * divide_up(shape.horizontal.output, 4);
  const Index outputs = shape.batch * shape.vertical.output * shape.horizontal.output;
  const Index channels = least(shape.channels, shape.filters);
  if (dtype == Dtype::bfloat16) return channels >= 32 && tiles >= 16 && outputs >= 6 * tiles;
  if (tiles < 8) return is_packed && channels >= 64 && tiles >= 4 && outputs >= 12 * tiles;
  return channels >= 16 && outputs >= 6 * tiles;
}

// Stores a vector of a panel that has `rows` rows, one for each tap and input.
REGLUON_INLINE void store_in_panel(float* panel, Index rows, Index row, std::uint64_t output, Floats values) {
  store(panel + (output / slice * rows + row) * slice + output % slice, values, Whole{});
}

void pack_by_output(const float* weight, Index step, Index outputs, Index inputs, Index taps, float* panel) {
  const auto put = [&](Index row, Index first, Floats values) { store_in_panel(panel, taps * inputs, row, first, values); };
  // Constant divisors for the common kernels.
  if (taps == 1) return transpose(weight, step, outputs, inputs, put);
  const auto with_taps = [&](auto count) REGLUON_INLINE_LAMBDA {
    transpose(weight, step, outputs, inputs * count, [&](std::uint64_t column, Index first, Floats values) {
      put(column % count * inputs + column / count, first, values);
    });
  };
  taps == 9 ? with_taps(std::integral_constant<Index, 9>{}) : with_taps(taps);
}

void pack_by_input(const Sweep& sweep, const float* weight, Index outputs, Index inputs, float* panel) {
  const SweepAxis &vertical = sweep.vertical, &horizontal = sweep.horizontal;
  const Index elements = vertical.kernel * horizontal.kernel;
  if (elements == 1) {
    for (Index input = 0; input < inputs * sweep.taps(); ++input)
      for (Index at = 0; at < outputs; at += width)
        store_in_panel(panel, inputs, input, at, load_up_to(weight + input * sweep.outputs + at, outputs - at));
    return;
  }
  for (Index first = 0; first < elements; first += width) {
    Index tap_of[width];
    for (Index& tap : tap_of) tap = -1;
    for (Index tap = 0; tap < sweep.taps(); ++tap) {
      const Index row = vertical.first_element + tap / horizontal.taps * vertical.element_step;
      const Index column = horizontal.first_element + tap % horizontal.taps * horizontal.element_step;
      if (const Index at = row * horizontal.kernel + column - first; at >= 0 && at < width) tap_of[at] = tap;
    }
    for (Index input = 0; input < inputs; ++input)
      transpose(weight + input * sweep.outputs * elements + first, elements, outputs, least(width, elements - first),
                [&](Index element, Index output, Floats values) {
                  if (const Index tap = tap_of[element]; tap >= 0)
                    store_in_panel(panel, sweep.taps() * inputs, tap * inputs + input, output, values);
                });
  }
}

}  // namespace

Panel weight_panel(const Sweep& sweep, Index first_output, Index first_input, Index inputs, float* room) {
  const Index outputs = least(band, sweep.outputs - first_output);
  const Index elements = sweep.vertical.kernel * sweep.horizontal.kernel, step = sweep.inputs * elements;
  if (sweep.weights == Sweep::packed)
    return {sweep.weight + first_output * step + first_input * slice, sweep.inputs * slice, step * slice};
  if (sweep.weights == Sweep::by_output)
    pack_by_output(sweep.weight + first_output * step + first_input * elements, step, outputs, inputs, elements, room);
  else
    pack_by_input(sweep, sweep.weight + (first_input * sweep.outputs + first_output) * elements, outputs, inputs, room);
  return {room, inputs * slice, sweep.taps() * inputs * slice};
}

Panel paired_panel(const Sweep& sweep, Index first_output, float* room, float* staging) {
  const Index outputs = least(band, sweep.outputs - first_output), tap_step = sweep.inputs / 2 * band;
  for (Index first = 0; first < sweep.inputs; first += staged_inputs) {
    const Index inputs = least(staged_inputs, sweep.inputs - first);
    const Panel wide = weight_panel(sweep, first_output, first, inputs, staging);
    for (Index tap = 0; tap < sweep.taps(); ++tap)
      for (Index input = 0; input < inputs; input += 2) {
        const float* const source = wide.data + tap * wide.tap_step + input * band;
        float* const target = room + tap * tap_step + (first + input) / 2 * band;
        for (Index at = 0; at < outputs; at += width)
          store(target + at, paired(rounded(load(source + at, Whole{})), rounded(load(source + band + at, Whole{}))), Whole{});
      }
  }
  return {room, tap_step, sweep.taps() * tap_step};  // only with AVX-512, where a band is one slice
}

void look_ahead_to_panel(const Sweep& sweep, Index first_output, Index first_input, Index inputs, Lookahead& ahead) {
  const Index outputs = least(band, sweep.outputs - first_output);
  const Index elements = sweep.vertical.kernel * sweep.horizontal.kernel, step = sweep.inputs * elements;
  if (sweep.weights == Sweep::packed)
    ahead.add(sweep.weight, first_output * step + first_input * slice, inputs * slice, elements * divide_up(outputs, slice),
              sweep.inputs * slice);
  else if (sweep.weights == Sweep::by_output)
    ahead.add(sweep.weight, first_output * step + first_input * elements, inputs * elements, outputs, step);
  else
    ahead.add(sweep.weight, (first_input * sweep.outputs + first_output) * elements, outputs * elements, inputs,
              sweep.outputs * elements);
}

Index packed_slice() { return slice; }

void convolution_pack(const float* weight, Index filters, Index channels, Index taps, float* packed) {
  const Index step = channels * taps;
  parallel_for(divide_up(filters, band), [&](Index begin, Index end) {
    for (Index first = begin * band; first < end * band; first += band) {
      if (filters - first < band) zero_floats(packed + first * step, band * step);
      pack_by_output(weight + first * step, step, least(band, filters - first), channels, taps, packed + first * step);
    }
  });
}

void convolution_forward(const ConvolutionForward& call) {
  const ConvolutionShape& shape = call.shape;
  const Sweep sweep{shape.batch, shape.channels, shape.filters, forward_axis(shape.vertical),
                    forward_axis(shape.horizontal), call.dtype, call.x, call.weight,
                    call.packed ? Sweep::packed : Sweep::by_output, call.epilogue, call.y};
  uses_winograd(shape, call.method, call.dtype, call.packed) ? winograd_sweep(sweep) : direct_sweep(sweep);
}

void placed_convolution(const PlacedConvolution& call) {
  const ConvolutionForward& plain = call.plain;
  const ConvolutionShape& shape = plain.shape;
  const auto axis = [](const ConvolutionAxis& sizes, const Spread& spread) {
    SweepAxis sweep = forward_axis(sizes);
    sweep.output = spread.size, sweep.output_first = spread.first, sweep.output_stride = spread.stride;
    return sweep;
  };
  const Sweep sweep{shape.batch, shape.channels / call.groups, shape.filters, axis(shape.vertical, call.vertical),
                    axis(shape.horizontal, call.horizontal), plain.dtype, plain.x, plain.weight, Sweep::packed, plain.epilogue,
                    plain.y, call.x_pitch, call.y_pitch, call.groups, call.prologue};
  const bool fills_output = call.vertical.size == shape.vertical.output && call.horizontal.size == shape.horizontal.output;
  call.groups == 1 && fills_output && uses_winograd(shape, plain.method, plain.dtype, true) ? winograd_sweep(sweep) : direct_sweep(sweep);
}

void convolution_backward(const ConvolutionBackward& call) {
  const ConvolutionShape& shape = call.shape;
  if (call.dweight) uses_winograd(shape, call.method, call.dtype) ? winograd_weight_gradient(call) : direct_weight_gradient(call);
  if (!call.dx) return;
  for (Index row = 0; row < least(shape.vertical.stride, shape.vertical.input); ++row)
    for (Index column = 0; column < least(shape.horizontal.stride, shape.horizontal.input); ++column) {
      const Sweep sweep{shape.batch, shape.filters, shape.channels, gradient_axis(shape.vertical, row),
                        gradient_axis(shape.horizontal, column), call.dtype, call.dy, call.weight, Sweep::by_input,
                        {nullptr, call.dx_addend, -infinity, infinity}, call.dx};
      uses_winograd(shape, call.method, call.dtype) ? winograd_sweep(sweep) : direct_sweep(sweep);
    }
}

}  // namespace regluon::REGLUON_ISA
