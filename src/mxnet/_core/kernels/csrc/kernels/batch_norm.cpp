#include "kernels/batch_norm.h"

#include "kernels/channel_walk.h"

namespace regluon::REGLUON_ISA {
namespace {

// y = (x - center) * scale + shift, and dx = (dy - drift - (x - center) * slope) * gain.
// Subtracting first keeps a large mean with a small spread accurate.
enum Term { center, scale, shift, drift, slope, gain };

// One channel's saved values.
struct Channel {
  double mean, inverse_std, gamma, beta;

  Channel(const double* saved, Index channels, Index channel, double eps)
      : mean(saved[saved_mean * channels + channel]),
        inverse_std(1 / __builtin_sqrt(saved[saved_variance * channels + channel] + eps)),
        gamma(saved[saved_gamma * channels + channel]),
        beta(saved[saved_beta * channels + channel]) {}

  template <class R>
  void set_affine(R* coefficients) const {
    coefficients[center] = R(mean);
    coefficients[scale] = R(gamma * inverse_std);
    // The shift takes up what rounding the mean has lost.
    coefficients[shift] = R(beta - (mean - coefficients[center]) * gamma * inverse_std);
  }
};

template <class V>
REGLUON_INLINE V affine(V centered, const V* coefficients) {
  return multiply_add(centered, coefficients[scale], coefficients[shift]);
}

template <class Element>
struct Forward : BatchNormForward {
  using Stored = Element;
  using R = Real<Stored>;
  using V = Vector<Stored>;
  static constexpr int terms = shift + 1;
  bool measures = statistics == of_batch;
  Stored* output = static_cast<Stored*>(y);

  static const Stored* data(const void* array) { return static_cast<const Stored*>(array); }

  // The sums are taken around the channel's first value, so the variance is no difference of two large numbers.
  void prepare(Index channel, R* coefficients) const {
    if constexpr (sizeof(Stored) == sizeof(R)) coefficients[center] = data(x)[channel * shape.inner];
    else coefficients[center] = load(data(x) + channel * shape.inner, Part{1})[0];
  }

  template <class Span>
  REGLUON_INLINE void measure(Index offset, Span span, const V* coefficients, Sums<V>& sums) const {
    const Wide<V> origin = widen(coefficients[center]);
    const Wide<V> values = widen(within(span, load(data(x) + offset, span), coefficients[center]));
    for_each_part<V>([&](int part) REGLUON_INLINE_LAMBDA {
      const Doubles distance = values.part[part] - origin.part[part];
      sums.first.part[part] += distance;
      sums.second.part[part] = multiply_add(distance, distance, sums.second.part[part]);
    });
  }

  void settle(Index channel, Totals totals, R* coefficients) const {
    double& mean = saved[saved_mean * shape.channels + channel];
    double& variance = saved[saved_variance * shape.channels + channel];
    if (statistics == of_batch) {
      const double count = double(shape.outer * shape.inner);
      const double distance = totals.first / count, square = totals.second / count;
      mean = coefficients[center] + distance;
      variance = __builtin_isinf(square) ? square : square - distance * distance;
      if (variance < 0) variance = 0;
      if (running_mean) {
        move(static_cast<R*>(running_mean)[channel], mean);
        move(static_cast<R*>(running_variance)[channel], variance);
      }
    } else if (statistics == running) {
      mean = static_cast<R*>(running_mean)[channel];
      variance = static_cast<R*>(running_variance)[channel];
    }
    saved[saved_gamma * shape.channels + channel] = gamma ? static_cast<const R*>(gamma)[channel] : 1;
    saved[saved_beta * shape.channels + channel] = beta ? static_cast<const R*>(beta)[channel] : 0;
    Channel(saved, shape.channels, channel, eps).set_affine(coefficients);
  }

  // A weight of zero drops its term, which may have overflowed.
  void move(R& statistic, double batch) const {
    if (momentum != 1) statistic = R(momentum == 0 ? batch : momentum * statistic + (1 - momentum) * batch);
  }

  template <class Span>
  REGLUON_INLINE V compute(Index offset, Span span, const V* coefficients) const {
    V values = affine(load(data(x) + offset, span) - coefficients[center], coefficients);
    if (addend) values += load(data(addend) + offset, span);
    if (clip.applies) {
      const V low = broadcast(R(clip.low)), high = broadcast(R(clip.high));
      values = values < low ? low : values;
      return values > high ? high : values;
    }
    return relu ? REGLUON_ISA::relu(values) : values;
  }

  REGLUON_INLINE void prefetch(Index offset) const {
    prefetch_element(data(x), offset);
    if (addend) prefetch_element(data(addend), offset);
  }
};

template <class Element>
struct Backward : BatchNormBackward {
  using Stored = Element;
  using R = Real<Stored>;
  using V = Vector<Stored>;
  static constexpr int terms = gain + 1;
  bool measures = dgamma || dbeta || (dx && batch_statistics && !gradient_means);
  Stored* output = static_cast<Stored*>(dx ? dx : daddend);

  static const Stored* data(const void* array) { return static_cast<const Stored*>(array); }

  void prepare(Index channel, R* coefficients) const {
    Channel(saved, shape.channels, channel, eps).set_affine(coefficients);
  }

  // The gradient at the input of the ReLU or the clip.
  template <class Span>
  REGLUON_INLINE V incoming(Index offset, Span span, V centered, const V* coefficients) const {
    const V gradient = load(data(dy) + offset, span);
    if (clip.applies) {
      const V values = affine(centered, coefficients), above = values >= R(clip.low) ? gradient : V{};
      return values <= R(clip.high) ? above : V{};
    }
    if (!relu) return gradient;
    return (y ? load(data(y) + offset, span) : affine(centered, coefficients)) <= 0 ? V{} : gradient;
  }

  template <class Span>
  REGLUON_INLINE void measure(Index offset, Span span, const V* coefficients, Sums<V>& sums) const {
    const V centered = load(data(x) + offset, span) - coefficients[center];
    const V gradient = incoming(offset, span, centered, coefficients);
    const Wide<V> first = widen(gradient), second = widen(gradient * centered);
    for_each_part<V>([&](int part) REGLUON_INLINE_LAMBDA {
      sums.first.part[part] += first.part[part];
      sums.second.part[part] += second.part[part];
    });
  }

  void settle(Index channel, Totals totals, R* coefficients) const {
    const Channel known(saved, shape.channels, channel, eps);
    const double lost = known.mean - coefficients[center], count = double(shape.outer * shape.inner);
    const double projection = (totals.second - lost * totals.first) * known.inverse_std;
    if (dgamma) static_cast<R*>(dgamma)[channel] = R(projection);
    if (dbeta) static_cast<R*>(dbeta)[channel] = R(totals.first);
    const double mean_gradient = gradient_means ? gradient_means[channel] : totals.first / count;
    const double mean_projection = gradient_means ? gradient_means[shape.channels + channel] : projection / count;
    coefficients[slope] = R(mean_projection * known.inverse_std);
    coefficients[drift] = R(mean_gradient - lost * mean_projection * known.inverse_std);
    coefficients[gain] = R((gamma ? static_cast<const R*>(gamma)[channel] : 1) * known.inverse_std);
  }

  template <class Span>
  REGLUON_INLINE V compute(Index offset, Span span, const V* coefficients) const {
    const V centered = load(data(x) + offset, span) - coefficients[center];
    V gradient = incoming(offset, span, centered, coefficients);
    if (!dx) return gradient;
    if (daddend) store(static_cast<Stored*>(daddend) + offset, gradient, span);
    if (batch_statistics) gradient -= multiply_add(centered, coefficients[slope], coefficients[drift]);
    return gradient * coefficients[gain];
  }

  REGLUON_INLINE void prefetch(Index offset) const {
    prefetch_element(data(x), offset);
    prefetch_element(data(dy), offset);
    if (y) prefetch_element(data(y), offset);
  }
};

}  // namespace

void batch_norm_forward(const BatchNormForward& call) {
  with_element_type(call.dtype, [&](auto element) { walk_channels(Forward<decltype(element)>{call}, call.shape); });
}

void batch_norm_backward(const BatchNormBackward& call) {
  with_element_type(call.dtype, [&](auto element) { walk_channels(Backward<decltype(element)>{call}, call.shape); });
}

}  // namespace regluon::REGLUON_ISA
