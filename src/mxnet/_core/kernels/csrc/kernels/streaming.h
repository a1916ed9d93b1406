// Writes large outputs past the cache. An ordinary store first reads its cache line from memory, which for an output
// too large to stay cached doubles the traffic.
#pragma once

#include "kernels/simd.h"

namespace regluon::REGLUON_ISA {

template <class Stored>
constexpr bool worth_streaming(Index total, Index run) {
  return sizeof(Stored) >= 4 && total * sizeof(Stored) >= (4 << 20) && run * sizeof(Stored) >= 256;
}

REGLUON_INLINE void stream(void* aligned, Words bits) {
#if defined(__AVX512F__)
  _mm512_stream_si512(static_cast<__m512i*>(aligned), __m512i(bits));
#elif defined(__AVX2__)
  _mm256_stream_si256(static_cast<__m256i*>(aligned), __m256i(bits));
#elif defined(__x86_64__)
  _mm_stream_si128(static_cast<__m128i*>(aligned), __m128i(bits));
#else
  *static_cast<Words*>(aligned) = bits;
#endif
}

// A thread that has streamed calls this before others read its output.
REGLUON_INLINE void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

// Stores compute(offset, span) over `count` elements. With `streaming`, the whole cache lines among them are streamed.
template <class Stored, class Compute>
REGLUON_INLINE void write_run(Stored* target, Index count, bool streaming, const Compute& compute) {
  const auto write_plainly = [&](Index begin, Index end) REGLUON_INLINE_LAMBDA {
    for_each_vector<Stored>(end - begin, [&](Index at, auto span) REGLUON_INLINE_LAMBDA {
      store(target + begin + at, compute(begin + at, span), span);
    });
  };
  Index done = 0;
  if constexpr (sizeof(Stored) >= 4) {
    constexpr Index line = 64 / sizeof(Stored);
    const auto address = std::uintptr_t(target);
    if (streaming && address % sizeof(Stored) == 0) {
      done = least(-address % 64 / sizeof(Stored), count);
      write_plainly(0, done);
      for (const Index end = count - (count - done) % line; done < end; done += lanes<Stored>)
        stream(target + done, Words(compute(done, Whole{})));
    }
  }
  write_plainly(done, count);
}

}  // namespace regluon::REGLUON_ISA
