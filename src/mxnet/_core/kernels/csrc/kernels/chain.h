// A chain of element-wise operations on float32, done in one pass: on its own, or before or after a convolution.
#pragma once

#include "runtime.h"

namespace regluon {

constexpr int most_instructions = 12, most_operands = 8, most_axes = 6;

// Of the sources a, b, c and d. Comparisons give 1 or 0.
enum class Operation {
  copy, add, subtract, multiply, divide, maximum, minimum, greater, greater_equal, equal,
  select,     // a != 0 ? b : c
  leak,       // a > 0 ? a : a * b
  normalize,  // (a - b) * c + d
  absolute, square_root, exponential, sigmoid, tanh,
  gate,  // a times its own finish, as in a hard swish
};

// Its result is clamp(operation(sources) * scale + shift, low, high) * factor, where it `finishes`.
struct Instruction {
  Operation operation;
  int sources[4];  // operands come first, and then the results of earlier instructions
  bool finishes;
  float scale, shift, low, high, factor;
};

// Steps are in elements, one for each of the chain's axes, and 0 where the operand is broadcast.
struct Operand {
  const float* data;
  Index steps[most_axes];
};

struct Chain {
  const Instruction* instructions;
  int instruction_count, operand_count;
  Operand operands[most_operands];
  // Beside a convolution, the axes are image, pixel and channel, and the first operand is the convolution's own.
  Index image_pixels;
};

struct ChainLoop {
  const Chain* chain;
  int rank;  // at least 2
  Index shape[most_axes];
  float* y;
  Index steps[most_axes];
};

// Some channels of neighbouring pixels, which are counted through the whole batch.
struct PixelBlock { Index first_pixel, pixels, first_channel, channels; };

REGLUON_KERNEL(void run_chain(const ChainLoop&))
// On the calling thread. `x` and `y` point at the block's first element, and may be the same.
REGLUON_KERNEL(void apply_chain(const Chain&, PixelBlock, const float* x, Index x_pitch, float* y, Index y_pitch))

}  // namespace regluon
