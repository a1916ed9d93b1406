// The transforms of Winograd's F(4x4, 3x3): y = At [(G w Gt) * (Bt x B)] A, with 36 products for 16 outputs, not 144.
//
// They interpolate at 0, +-a, +-b and infinity. The textbook's 1 and 2 round several times worse than these points.
#pragma once

#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA::winograd {

constexpr Index points = 36;
constexpr float a = 0.625f, b = 1.5f, aa = a * a, bb = b * b;
constexpr float at_zero = 1 / (aa * bb), at_a = 1 / (2 * aa * (aa - bb)), at_b = 1 / (2 * bb * (bb - aa));

REGLUON_INLINE Floats scale_add(float factor, Floats x, Floats y) { return multiply_add(broadcast(factor), x, y); }

struct Input {  // Bt
  static constexpr int from = 6, to = 6;
  static REGLUON_INLINE void apply(const Floats* x, Floats* y) {
    const Floats even_a = scale_add(-bb, x[2], x[4]), odd_a = scale_add(-bb, x[1], x[3]);
    const Floats even_b = scale_add(-aa, x[2], x[4]), odd_b = scale_add(-aa, x[1], x[3]);
    y[0] = scale_add(aa * bb, x[0], scale_add(-aa, x[2], even_a));
    y[1] = scale_add(a, odd_a, even_a), y[2] = scale_add(-a, odd_a, even_a);
    y[3] = scale_add(b, odd_b, even_b), y[4] = scale_add(-b, odd_b, even_b);
    y[5] = scale_add(aa * bb, x[1], scale_add(-(aa + bb), x[3], x[5]));
  }
};

struct Weight {  // G
  static constexpr int from = 3, to = 6;
  static REGLUON_INLINE void apply(const Floats* x, Floats* y) {
    const Floats even_a = scale_add(aa * at_a, x[2], x[0] * at_a), even_b = scale_add(bb * at_b, x[2], x[0] * at_b);
    y[0] = x[0] * at_zero;
    y[1] = scale_add(a * at_a, x[1], even_a), y[2] = scale_add(-a * at_a, x[1], even_a);
    y[3] = scale_add(b * at_b, x[1], even_b), y[4] = scale_add(-b * at_b, x[1], even_b);
    y[5] = x[2];
  }
};

struct Output {  // At
  static constexpr int from = 6, to = 4;
  static REGLUON_INLINE void apply(const Floats* x, Floats* y) {
    const Floats even_a = x[1] + x[2], odd_a = x[1] - x[2], even_b = x[3] + x[4], odd_b = x[3] - x[4];
    y[0] = x[0] + even_a + even_b;
    y[1] = scale_add(a, odd_a, odd_b * b);
    y[2] = scale_add(aa, even_a, even_b * bb);
    y[3] = scale_add(aa * a, odd_a, scale_add(bb * b, odd_b, x[5]));
  }
};

struct OutputGradient {  // A
  static constexpr int from = 4, to = 6;
  static REGLUON_INLINE void apply(const Floats* x, Floats* y) {
    const Floats even_a = scale_add(aa, x[2], x[0]), odd_a = scale_add(aa, x[3], x[1]);
    const Floats even_b = scale_add(bb, x[2], x[0]), odd_b = scale_add(bb, x[3], x[1]);
    y[0] = x[0];
    y[1] = scale_add(a, odd_a, even_a), y[2] = scale_add(-a, odd_a, even_a);
    y[3] = scale_add(b, odd_b, even_b), y[4] = scale_add(-b, odd_b, even_b);
    y[5] = x[3];
  }
};

struct WeightGradient {  // Gt
  static constexpr int from = 6, to = 3;
  static REGLUON_INLINE void apply(const Floats* x, Floats* y) {
    const Floats even_a = x[1] + x[2], even_b = x[3] + x[4];
    y[0] = scale_add(at_a, even_a, scale_add(at_b, even_b, x[0] * at_zero));
    y[1] = scale_add(a * at_a, x[1] - x[2], (x[3] - x[4]) * (b * at_b));
    y[2] = scale_add(aa * at_a, even_a, scale_add(bb * at_b, even_b, x[5]));
  }
};

// Applies a transform down the columns and then along the rows: from get(row, column) to put(row, column, vector).
template <class Transform, class Get, class Put>
REGLUON_INLINE void transform(const Get& get, const Put& put) {
  constexpr int from = Transform::from, to = Transform::to;
  Floats halfway[to][from], source[from], result[to];
  REGLUON_UNROLL for (int column = 0; column < from; ++column) {
    REGLUON_UNROLL for (int row = 0; row < from; ++row) source[row] = get(row, column);
    Transform::apply(source, result);
    REGLUON_UNROLL for (int row = 0; row < to; ++row) halfway[row][column] = result[row];
  }
  REGLUON_UNROLL for (int row = 0; row < to; ++row) {
    Transform::apply(halfway[row], result);
    REGLUON_UNROLL for (int column = 0; column < to; ++column) put(row, column, result[column]);
  }
}

}  // namespace regluon::REGLUON_ISA::winograd
