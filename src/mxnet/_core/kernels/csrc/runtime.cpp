#include "runtime.h"

#include <dlfcn.h>
#include <sys/mman.h>
#ifdef REGLUON_X86
#include <cpuid.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace regluon {
namespace {

constexpr std::align_val_t cache_line{64};

std::atomic<InstructionSet> selected{best_instruction_set()};
thread_local int allowed_threads = 1;

// GCC's entry points, which LLVM's and Intel's runtimes provide too.
struct {
  void (*parallel)(void (*)(void*), void*, unsigned threads, unsigned flags);
  int (*thread_number)();
  int (*team_size)();
} openmp;

// Searches in the dynamic linker's order: the global symbols, then the library's dependencies.
template <class Function>
void resolve(Function& function, void* library, const char* name) {
  void* address = dlsym(RTLD_DEFAULT, name);
  if (!address && library) address = dlsym(library, name);
  function = reinterpret_cast<Function>(address);
}

}  // namespace

InstructionSet best_instruction_set() {
#ifdef REGLUON_X86
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return InstructionSet::avx512;
  // F16C is older than both, and not every compiler can ask for it.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

InstructionSet instruction_set() { return selected.load(std::memory_order_relaxed); }
void select_instruction_set(InstructionSet chosen) { selected = chosen; }

bool multiplies_bfloat16() {
#ifdef REGLUON_X86
  static const bool present = [] {  // older compilers have no name for this bit
    unsigned features = 0, unused;
    return __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) && (features >> 5 & 1);
  }();
  return present && instruction_set() == InstructionSet::avx512;
#else
  return false;
#endif
}

void adopt_threads_of(const char* path) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  resolve(openmp.parallel, library, "GOMP_parallel");
  resolve(openmp.thread_number, library, "omp_get_thread_num");
  resolve(openmp.team_size, library, "omp_get_num_threads");
}

bool shares_threads() { return openmp.parallel && openmp.thread_number && openmp.team_size; }
int thread_count() { return allowed_threads; }
void set_thread_count(int count) { allowed_threads = shares_threads() ? std::max(count, 1) : 1; }

void run_ranges(Index tasks, RangeFunction function, const void* context) {
  if (tasks <= 0) return;
  if (tasks == 1 || allowed_threads == 1) return function(context, 0, tasks);
  struct Work {
    Index tasks;
    RangeFunction function;
    const void* context;
  } work{tasks, function, context};
  const auto share = [](void* shared) {
    const Work& all = *static_cast<Work*>(shared);
    const Index number = openmp.thread_number(), team = openmp.team_size();
    const Index begin = all.tasks * number / team, end = all.tasks * (number + 1) / team;
    if (begin < end) all.function(all.context, begin, end);
  };
  // Always the whole team: GCC's runtime ends and restarts threads when the team's size changes.
  openmp.parallel(share, &work, allowed_threads, 0);
}

Scratch::Scratch(std::size_t bytes) : data(::operator new(bytes, cache_line)) { std::memset(data, 0, bytes); }
Scratch::~Scratch() { ::operator delete(data, cache_line); }

void* workspace(std::size_t bytes) {
  // Huge pages spread evenly over the sets of the L2 cache, which kernels count on filling.
  constexpr std::size_t huge_page = 2 << 20;
  thread_local std::unique_ptr<void, void (*)(void*)> kept{nullptr, std::free};
  thread_local std::size_t capacity = 0;
  if (bytes > capacity || !kept) {
    kept.reset();
    capacity = (bytes / huge_page + 1) * huge_page;
    kept.reset(std::aligned_alloc(huge_page, capacity));
    if (!kept) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(kept.get(), capacity, MADV_HUGEPAGE);
#endif
  }
  return kept.get();
}

}  // namespace regluon
