// The instructions are interpreted a block at a time, so that their results stay in the L1 cache.
#include "kernels/chain.h"

#include "kernels/convolution_parts.h"
#include "kernels/elementary.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index block_floats = 768;

// Rows of whole vectors. With a mask of 0, a row is one vector, which serves all its columns.
struct Rows {
  const float* data;
  Index step, mask;

  template <class Span>
  REGLUON_INLINE Floats at(Index column, Span span) const { return load(data + (column & mask), span); }
  REGLUON_INLINE void advance() { data += step; }
};

struct Strided { const float* data; Index row_step, column_step; };

// Not inlined: among the other operations' loops, its counters would not stay in registers.
template <int Arity, bool Gates = false, class Function>
__attribute__((noinline)) void for_block(const Instruction& instruction, const Rows* values, Index rows, Index columns, float* y,
                              Index step, const Function& function) {
  const auto source = [&](int index) { return values[instruction.sources[index < Arity ? index : 0]]; };
  const auto loop = [&](const auto& finish) REGLUON_INLINE_LAMBDA {
    Rows a = source(0), b = source(1), c = source(2), d = source(3);
    float* target = y;
    for (Index left = rows; left > 0; --left, target += step, a.advance(), b.advance(), c.advance(), d.advance())
      for_each_vector<float>(columns, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
        const Floats first = a.at(at, span), second = Arity > 1 ? b.at(at, span) : first;
        const Floats third = Arity > 2 ? c.at(at, span) : first, fourth = Arity > 3 ? d.at(at, span) : first;
        store(target + at, finish(function(first, second, third, fourth)), span);
      });
  };
  if (!instruction.finishes) return loop([](Floats result) REGLUON_INLINE_LAMBDA { return result; });
  const Floats scale = broadcast(instruction.scale), shift = broadcast(instruction.shift), low = broadcast(instruction.low);
  const Floats high = broadcast(instruction.high), factor = broadcast(instruction.factor);
  loop([&](Floats result) REGLUON_INLINE_LAMBDA {
    const Floats finished = clamp(result * scale + shift, low, high) * factor;
    return Gates ? result * finished : finished;
  });
}

void run_instruction(const Instruction& instruction, const Rows* values, Index rows, Index columns, float* y, Index step) {
#define REGLUON_OPERATION(name, arity, formula)                                                                    \
  case Operation::name:                                                                                            \
    return for_block<arity>(instruction, values, rows, columns, y, step,                                           \
                            [](Floats a, [[maybe_unused]] Floats b, [[maybe_unused]] Floats c,                     \
                               [[maybe_unused]] Floats d) REGLUON_INLINE_LAMBDA -> Floats { return formula; });
  switch (instruction.operation) {
    REGLUON_OPERATION(copy, 1, a)
    REGLUON_OPERATION(add, 2, a + b)
    REGLUON_OPERATION(subtract, 2, a - b)
    REGLUON_OPERATION(multiply, 2, a * b)
    REGLUON_OPERATION(divide, 2, a / b)
    REGLUON_OPERATION(maximum, 2, (a >= b) | (a != a) ? a : b)
    REGLUON_OPERATION(minimum, 2, (a <= b) | (a != a) ? a : b)
    REGLUON_OPERATION(greater, 2, a > b ? broadcast(1.0f) : Floats{})
    REGLUON_OPERATION(greater_equal, 2, a >= b ? broadcast(1.0f) : Floats{})
    REGLUON_OPERATION(equal, 2, a == b ? broadcast(1.0f) : Floats{})
    REGLUON_OPERATION(select, 3, a != 0 ? b : c)
    REGLUON_OPERATION(leak, 2, a > 0 ? a : a * b)
    REGLUON_OPERATION(normalize, 4, multiply_add(a - b, c, d))
    REGLUON_OPERATION(absolute, 1, absolute(a))
    REGLUON_OPERATION(square_root, 1, square_root(a))
    REGLUON_OPERATION(exponential, 1, exponential(a))
    REGLUON_OPERATION(sigmoid, 1, sigmoid(a))
    REGLUON_OPERATION(tanh, 1, hyperbolic_tangent(a))
    case Operation::gate:
      return for_block<1, true>(instruction, values, rows, columns, y, step, [](Floats a, Floats, Floats, Floats) { return a; });
  }
#undef REGLUON_OPERATION
}

Rows in_vectors(const Strided& operand, Index rows, Index columns, float* room, Index pitch) {
  if (operand.column_step == 1) return {operand.data, operand.row_step, -1};
  if (operand.row_step == 0) rows = 1, pitch = 0;
  for (Index row = 0; row < rows; ++row) {
    const float* const source = operand.data + row * operand.row_step;
    if (operand.column_step == 0) store(room + row * pitch, broadcast(*source), Whole{});
    else
      for (Index column = 0; column < columns; ++column) room[row * pitch + column] = source[column * operand.column_step];
  }
  return {room, pitch, operand.column_step == 0 ? 0 : -1};
}

// Of any size. It is cut into blocks, along its rows if they are long.
void run_matrix(const Chain& chain, const Strided* operands, Index rows, Index columns, float* y, Index row_step,
                Index column_step) {
  const Instruction& first = chain.instructions[0];
  if (chain.instruction_count == 1 && first.operation == Operation::copy && !first.finishes && column_step != 1) {
    const auto [x, x_row_step, x_column_step] = operands[first.sources[0]];
    for (Index row = 0; row < rows; ++row)
      _Pragma("GCC unroll 4") for (Index column = 0; column < columns; ++column)
        y[row * row_step + column * column_step] = x[row * x_row_step + column * x_column_step];
    return;
  }
  alignas(64) float room[most_operands + most_instructions][block_floats];
  const Index most_columns = least(columns, block_floats), pitch = round_up(most_columns, width);
  const Index most_rows = rows * pitch <= block_floats ? rows : block_floats / pitch;
  for (Index top = 0; top < rows; top += most_rows)
    for (Index left = 0; left < columns; left += most_columns) {
      const Index down = least(most_rows, rows - top), across = least(most_columns, columns - left);
      Rows values[most_operands + most_instructions];
      int count = 0;
      for (; count < chain.operand_count; ++count) {
        Strided operand = operands[count];
        operand.data += top * operand.row_step + left * operand.column_step;
        values[count] = in_vectors(operand, down, across, room[count], pitch);
      }
      float* const target = y + top * row_step + left * column_step;
      for (int index = 0; index < chain.instruction_count; ++index, ++count) {
        const bool stores = index + 1 == chain.instruction_count && column_step == 1;
        run_instruction(chain.instructions[index], values, down, across, stores ? target : room[count], stores ? row_step : pitch);
        values[count] = {room[count], pitch, -1};
      }
      for (Index row = 0; column_step != 1 && row < down; ++row)
        for (Index column = 0; column < across; ++column)
          target[row * row_step + column * column_step] = room[count - 1][row * pitch + column];
    }
}

}  // namespace

void apply_chain(const Chain& chain, PixelBlock block, const float* x, Index x_pitch, float* y, Index y_pitch) {
  for (Index done = 0, pixels; done < block.pixels; done += pixels) {
    const Index first = block.first_pixel + done, image = first < chain.image_pixels ? 0 : first / chain.image_pixels;
    const Index pixel = first - image * chain.image_pixels;
    pixels = least(block.pixels - done, chain.image_pixels - pixel);
    Strided operands[most_operands];
    operands[0] = {x + done * x_pitch, x_pitch, 1};
    for (int index = 1; index < chain.operand_count; ++index) {
      const auto& [data, steps] = chain.operands[index];
      operands[index] = {data + image * steps[0] + pixel * steps[1] + block.first_channel * steps[2], steps[1], steps[2]};
    }
    bool is_one_row = y_pitch == block.channels;
    for (int index = 0; index < chain.operand_count; ++index)
      is_one_row &= operands[index].row_step == block.channels * operands[index].column_step;
    run_matrix(chain, operands, is_one_row ? 1 : pixels, is_one_row ? pixels * block.channels : block.channels, y + done * y_pitch, y_pitch, 1);
  }
}

void run_chain(const ChainLoop& loop) {
  constexpr Index task_floats = 4 * block_floats;
  const Chain& chain = *loop.chain;
  const int down = loop.rank - 2, across = loop.rank - 1;
  const Index rows = loop.shape[down], columns = loop.shape[across], task_columns = least(columns, task_floats);
  const Index task_rows = task_floats / task_columns, stripes = divide_up(rows, task_rows), parts = divide_up(columns, task_columns);
  Index matrices = 1;
  for (int axis = 0; axis < down; ++axis) matrices *= loop.shape[axis];
  parallel_for(matrices * stripes * parts, [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      Index position[most_axes];
      position[across] = task % parts * task_columns, position[down] = task / parts % stripes * task_rows;
      for (Index axis = down - 1, rest = task / parts / stripes; axis >= 0; rest /= loop.shape[axis--])
        position[axis] = rest % loop.shape[axis];
      const auto offset = [&](const Index* steps) {
        Index sum = 0;
        for (int axis = 0; axis < loop.rank; ++axis) sum += position[axis] * steps[axis];
        return sum;
      };
      Strided operands[most_operands];
      for (int index = 0; index < chain.operand_count; ++index) {
        const auto& [data, steps] = chain.operands[index];
        operands[index] = {data + offset(steps), steps[down], steps[across]};
      }
      run_matrix(chain, operands, least(task_rows, rows - position[down]), least(task_columns, columns - position[across]),
                 loop.y + offset(loop.steps), loop.steps[down], loop.steps[across]);
    }
  });
}

}  // namespace regluon::REGLUON_ISA
