#include "kernels/updates.h"

#include "kernels/simd.h"

namespace regluon::REGLUON_ISA {
namespace {

constexpr Index block = 1024;  // elements; threads never share one
constexpr Index prefetch_bytes = 1024;  // the hardware's own prefetch stops at the end of each page

template <class V>
REGLUON_INLINE V square_root(V values) {
#if defined(__AVX512F__)
  if constexpr (sizeof(values[0]) == 4) return _mm512_sqrt_ps(values);
  else return _mm512_sqrt_pd(values);
#elif defined(__AVX2__)
  if constexpr (sizeof(values[0]) == 4) return _mm256_sqrt_ps(values);
  else return _mm256_sqrt_pd(values);
#else
  if constexpr (sizeof(values[0]) == 4)
    return V{__builtin_sqrtf(values[0]), __builtin_sqrtf(values[1]), __builtin_sqrtf(values[2]),
             __builtin_sqrtf(values[3])};
  else return V{__builtin_sqrt(values[0]), __builtin_sqrt(values[1])};
#endif
}

template <class Stored>
void update_range(const Update& update, const UpdatedParameter& parameter, Index begin, Index end) {
  using R = Real<Stored>;
  using V = Vector<Stored>;
  Stored *const weights = static_cast<Stored*>(parameter.weight), *const means = static_cast<Stored*>(parameter.mean);
  Stored* const variances = static_cast<Stored*>(parameter.variance);
  const Stored* const grads = static_cast<const Stored*>(parameter.grad);
  const R lr = parameter.lr, wd = parameter.wd, rescale = update.rescale, epsilon = update.epsilon;
  const R beta1 = update.beta1, beta2 = update.beta2, rest1 = 1 - update.beta1, rest2 = 1 - update.beta2;
  const V bound = broadcast(R(update.clip < 0 ? __builtin_inf() : update.clip));

  const auto clipped = [&](V grad) REGLUON_INLINE_LAMBDA {  // NaN stays NaN
    const V low = grad > bound ? bound : grad;
    return low < -bound ? -bound : low;
  };
  const auto decayed = [&](V grad, V weight) REGLUON_INLINE_LAMBDA { return wd == 0 ? grad : grad + wd * weight; };
  const auto read = [](const Stored* array, Index at, auto span) REGLUON_INLINE_LAMBDA {
    prefetch_element(array, at + prefetch_bytes / sizeof(Stored));
    return load(array + at, span);
  };

  for_each_vector<Stored>(end - begin, [&](Index offset, auto span) REGLUON_INLINE_LAMBDA {
    const Index at = begin + offset;
    const V weight = read(weights, at, span), scaled = read(grads, at, span) * rescale;
    V step;
    if (variances) {
      const V grad = clipped(decayed(scaled, weight));
      const V mean = beta1 * read(means, at, span) + rest1 * grad;
      const V variance = beta2 * read(variances, at, span) + rest2 * grad * grad;
      store(means + at, mean, span);
      store(variances + at, variance, span);
      step = -lr * mean / (square_root(variance) + epsilon);
    } else {
      step = -lr * decayed(clipped(scaled), weight);
      if (means) {
        step += beta1 * read(means, at, span);
        store(means + at, step, span);
      }
    }
    store(weights + at, weight + step, span);
  });
}

}  // namespace

// Each thread takes the same share of every parameter, so one that is listed twice is stepped twice, in order.
void update_parameters(const Update& update) {
  const Index shares = thread_count();
  parallel_for(shares, [&](Index first, Index last) {
    for (Index index = 0; index < update.count; ++index) {
      const UpdatedParameter& parameter = update.parameters[index];
      const Index blocks = divide_up(parameter.size, block);
      const Index begin = blocks * first / shares * block, end = least(blocks * last / shares * block, parameter.size);
      if (begin >= end) continue;
      with_element_type(parameter.dtype,
                        [&](auto element) { update_range<decltype(element)>(update, parameter, begin, end); });
    }
  });
}

}  // namespace regluon::REGLUON_ISA
