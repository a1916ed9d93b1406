// What every kernel needs at run time: element types, the instruction set, threads and scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace regluon {

using Index = std::int64_t;

enum class Dtype { float32, float64, float16, bfloat16 };

// Dense data seen from one axis. Channels-last data has inner == 1.
struct ChannelShape { Index outer, channels, inner; };

// In rising order: a machine that runs one runs those before it.
enum class InstructionSet { baseline, avx2, avx512 };

InstructionSet best_instruction_set();
bool multiplies_bfloat16();  // whether the instruction set in use has AVX-512 BF16 too
InstructionSet instruction_set();
void select_instruction_set(InstructionSet chosen);
Index vector_floats();  // of the instruction set in use

// Declares a function that kernels/ defines once per instruction set. Call it through REGLUON_DISPATCH(name).
#define REGLUON_KERNEL(declaration) \
  namespace baseline { declaration; } \
  namespace avx2 { declaration; } \
  namespace avx512 { declaration; }

#ifdef REGLUON_X86
#define REGLUON_DISPATCH(name)                                 \
  (instruction_set() == InstructionSet::avx512 ? avx512::name \
   : instruction_set() == InstructionSet::avx2 ? avx2::name   \
                                               : baseline::name)
#else
#define REGLUON_DISPATCH(name) baseline::name
#endif

// Looks for the OpenMP runtime that the loaded library at `path` uses. A second runtime's threads would compete
// with PyTorch's for the cores, so this module links to none.
void adopt_threads_of(const char* path);
bool shares_threads();

// How many threads the kernels called from this thread may use.
int thread_count();
void set_thread_count(int count);

using RangeFunction = void (*)(const void* context, Index begin, Index end);
void run_ranges(Index tasks, RangeFunction function, const void* context);

// Shares out ranges of [0, tasks), as body(begin, end). The body must not throw, and its results must not
// depend on where the ranges are cut.
template <class Body>
static void parallel_for(Index tasks, const Body& body) {
  run_ranges(
      tasks, [](const void* context, Index begin, Index end) { (*static_cast<const Body*>(context))(begin, end); },
      &body);
}

void run_with_waking_threads(void (*function)(const void* context), const void* context);

// Runs body() on the calling thread, while the others wait for its parallel loops without going to sleep.
template <class Body>
static void with_waking_threads(const Body& body) {
  run_with_waking_threads([](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
}

// Zeroed memory, aligned to a cache line, for the length of a call. Kernels use it in place of standard containers,
// whose code the linker would share between instruction sets.
class Scratch {
 public:
  explicit Scratch(std::size_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  void* data;
};

// Uninitialised memory, aligned to a cache line, that the calling thread keeps between calls, so that it stays mapped and
// cached. Asking for more than before may move it.
void* workspace(std::size_t bytes);

}  // namespace regluon
