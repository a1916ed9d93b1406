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

// What follows the normalisation. Asking for each vector costs as much as the arithmetic, so float32 has a kernel for
// each of the usual endings. `any` asks.
enum class Ending { any, none, relu, clip, sum_and_relu };

template <Ending Value> struct Known { static constexpr Ending ending = Value; };

// Calls body(element, Known).
template <class Body>
void with_ending(Dtype dtype, Ending ending, const Body& body) {
  switch (dtype == Dtype::float32 ? ending : Ending::any) {
    case Ending::none: return body(float{}, Known<Ending::none>{});
    case Ending::relu: return body(float{}, Known<Ending::relu>{});
    case Ending::clip: return body(float{}, Known<Ending::clip>{});
    case Ending::sum_and_relu: return body(float{}, Known<Ending::sum_and_relu>{});
    case Ending::any: return with_element_type(dtype, [&](auto element) { body(element, Known<Ending::any>{}); });
  }
}

Ending ending_of(bool has_sum, bool relu, Clip clip) {
  if (has_sum) return relu ? Ending::sum_and_relu : Ending::any;
  return clip.applies ? Ending::clip : relu ? Ending::relu : Ending::none;
}

template <Ending Is> constexpr bool sums_up(bool asked) { return Is == Ending::any ? asked : Is == Ending::sum_and_relu; }
template <Ending Is> constexpr bool clips(bool asked) { return Is == Ending::any ? asked : Is == Ending::clip; }
template <Ending Is> constexpr bool rectifies(bool asked) {
  return Is == Ending::any ? asked : Is == Ending::relu || Is == Ending::sum_and_relu;
}

template <class Element, Ending Is>
struct Forward : BatchNormForward {
  using Stored = Element;
  using R = Real<Stored>;
  using V = Vector<Stored>;
  using BlockSums = Sums<V>;  // a square may overflow in float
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
    if (sums_up<Is>(addend)) values += load(data(addend) + offset, span);
    if (clips<Is>(clip.applies)) {
      const V low = broadcast(R(clip.low)), high = broadcast(R(clip.high));
      values = values < low ? low : values;
      return values > high ? high : values;
    }
    return rectifies<Is>(relu) ? REGLUON_ISA::relu(values) : values;
  }

  REGLUON_INLINE void prefetch(Index offset) const {
    prefetch_element(data(x), offset);
    if (sums_up<Is>(addend)) prefetch_element(data(addend), offset);
  }
};

template <class Element, Ending Is>
struct Backward : BatchNormBackward {
  using Stored = Element;
  using R = Real<Stored>;
  using V = Vector<Stored>;
  using BlockSums = ShortSums<V>;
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
    if (clips<Is>(clip.applies)) {
      const V values = affine(centered, coefficients), above = values >= R(clip.low) ? gradient : V{};
      return values <= R(clip.high) ? above : V{};
    }
    if (!rectifies<Is>(relu)) return gradient;
    return (sums_up<Is>(y) ? load(data(y) + offset, span) : affine(centered, coefficients)) <= 0 ? V{} : gradient;
  }

  template <class Span, class AnySums>
  REGLUON_INLINE void measure(Index offset, Span span, const V* coefficients, AnySums& sums) const {
    const V centered = load(data(x) + offset, span) - coefficients[center];
    const V gradient = incoming(offset, span, centered, coefficients);
    add_to(sums, ShortSums<V>{gradient, gradient * centered});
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
    if (Is == Ending::any && !dx) return gradient;
    if (sums_up<Is>(daddend)) store(static_cast<Stored*>(daddend) + offset, gradient, span);
    if (Is != Ending::any || batch_statistics) gradient -= multiply_add(centered, coefficients[slope], coefficients[drift]);
    return gradient * coefficients[gain];
  }

  REGLUON_INLINE void prefetch(Index offset) const {
    prefetch_element(data(x), offset);
    prefetch_element(data(dy), offset);
    if (sums_up<Is>(y)) prefetch_element(data(y), offset);
  }
};

}  // namespace

void batch_norm_forward(const BatchNormForward& call) {
  with_ending(call.dtype, ending_of(call.addend, call.relu, call.clip), [&](auto element, auto known) {
    walk_channels(Forward<decltype(element), decltype(known)::ending>{call}, call.shape);
  });
}

void batch_norm_backward(const BatchNormBackward& call) {
  const bool is_usual = call.dx && call.batch_statistics && !call.y == !call.daddend;
  with_ending(call.dtype, is_usual ? ending_of(call.y, call.relu, call.clip) : Ending::any, [&](auto element, auto known) {
    walk_channels(Backward<decltype(element), decltype(known)::ending>{call}, call.shape);
  });
}

}  // namespace regluon::REGLUON_ISA
