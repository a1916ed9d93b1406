#include "runtime.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/mman.h>
#ifdef REGLUON_X86
#include <cpuid.h>
#endif

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <new>
#include <vector>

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

// Each thread has a share of neighbouring tasks, which it takes a piece at a time. Then it helps the others, since a core
// that is shared, throttled or of a slower kind falls behind.
class Work {
 public:
  Work(Index tasks, Index shares, RangeFunction function, const void* context)
      : tasks_(tasks), shares_(shares), function_(function), context_(context),
        pieces_(shares <= most_shares ? std::clamp<Index>(tasks / shares / 2, 1, 8) : 1) {
    for (Index share = 0; pieces_ > 1 && share < shares; ++share) taken_[share].count = 0;
  }

  void run_share(Index share) {
    if (pieces_ == 1) return run_piece(share);
    for (Index turn = 0; turn < shares_; ++turn) {
      const Index owner = (share + turn) % shares_;
      for (Index piece; (piece = __atomic_fetch_add(&taken_[owner].count, 1, __ATOMIC_RELAXED)) < pieces_;)
        run_piece(owner * pieces_ + piece);
    }
  }

  void run_shares(Index first, Index step) {
    for (Index share = first; share < shares_; share += step) run_share(share);
  }

 private:
  static constexpr Index most_shares = 64;

  void run_piece(Index piece) const {
    const Index all = shares_ * pieces_, begin = tasks_ * piece / all, end = tasks_ * (piece + 1) / all;
    if (begin < end) function_(context_, begin, end);
  }

  Index tasks_, shares_;
  RangeFunction function_;
  const void* context_;
  Index pieces_;
  struct alignas(64) { Index count; } taken_[most_shares];
};

template <class Condition>
void wait_until(const Condition& holds) {
  for (int spins = 0; !holds(); ++spins) {
    if (spins > 2000) sched_yield();  // there may be more threads than cores
#ifdef REGLUON_X86
    __builtin_ia32_pause();
#endif
  }
}

// Threads that take one share of each round of work. The leader takes those that nobody has begun, so it never waits for
// a thread that is not running.
class Team {
 public:
  explicit Team(int size) : taken_(size) {}

  Index size() const { return Index(taken_.size()); }

  void lead(Work& work) {
    work_ = &work, done_.store(0, std::memory_order_relaxed);
    const Index round = round_.load(std::memory_order_relaxed) + 1;
    round_.store(round, std::memory_order_release);
    work.run_share(0);
    for (Index share = 1; share < size(); ++share) take(share, round);
    wait_until([&] { return done_.load(std::memory_order_acquire) == size() - 1; });
  }

  void follow(Index share) {
    for (Index seen = 0, round = 0; round != dismissed; seen = round) {
      wait_until([&] { return (round = round_.load(std::memory_order_acquire)) != seen; });
      if (round != dismissed) take(share, round);
    }
  }

  void dismiss() { round_.store(dismissed, std::memory_order_release); }

 private:
  static constexpr Index dismissed = -1;
  struct alignas(64) Taken { std::atomic<Index> round{0}; };

  void take(Index share, Index round) {
    Index earlier = round - 1;
    if (!taken_[share].round.compare_exchange_strong(earlier, round)) return;
    work_->run_share(share);
    done_.fetch_add(1, std::memory_order_release);
  }

  std::vector<Taken> taken_;
  alignas(64) std::atomic<Index> round_{0};
  Work* work_ = nullptr;
  alignas(64) std::atomic<Index> done_{0};
};

thread_local Team* led_team = nullptr;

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
Index vector_floats() { return 4 << int(instruction_set()); }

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
  Work work(tasks, led_team ? led_team->size() : allowed_threads, function, context);
  if (led_team) return led_team->lead(work);
  const auto share = [](void* shared) { static_cast<Work*>(shared)->run_shares(openmp.thread_number(), openmp.team_size()); };
  // Always the whole team: GCC's runtime ends and restarts threads when the team's size changes.
  openmp.parallel(share, &work, allowed_threads, 0);
}

void run_with_waking_threads(void (*function)(const void*), const void* context) {
  if (allowed_threads == 1) return function(context);
  struct Job {
    void (*function)(const void*);
    const void* context;
    Team team;
    std::exception_ptr failure;
  } job{function, context, Team(allowed_threads), nullptr};
  const auto member = [](void* shared) {
    Job& own = *static_cast<Job*>(shared);
    if (const int number = openmp.thread_number()) return own.team.follow(number);
    led_team = &own.team;
    try {
      own.function(own.context);
    } catch (...) {
      own.failure = std::current_exception();
    }
    led_team = nullptr;
    own.team.dismiss();
  };
  openmp.parallel(member, &job, allowed_threads, 0);
  if (job.failure) std::rethrow_exception(job.failure);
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
