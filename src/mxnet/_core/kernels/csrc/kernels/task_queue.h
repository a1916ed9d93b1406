// Hands out tasks to workers that have memory of their own. Each has a stretch of neighbouring ones, and then helps the
// others, since a core that is shared or throttled can fall far behind.
#pragma once

#include "kernels/matrix_tile.h"

namespace regluon::REGLUON_ISA {

class TaskQueue {
 public:
  TaskQueue(Index tasks, Index workers) : tasks_(tasks), workers_(workers), taken_(workers * sizeof(Counter)) {}

  template <class Body>
  void work_as(Index worker, const Body& body) {
    for (Index turn = 0; turn < workers_; ++turn) {
      const Index owner = (worker + turn) % workers_, first = cut(tasks_, workers_, owner);
      const Index count = cut(tasks_, workers_, owner + 1) - first;
      Index* const taken = &static_cast<Counter*>(taken_.data)[owner].value;
      for (Index index; (index = __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED)) < count;) body(first + index);
    }
  }

 private:
  struct alignas(64) Counter { Index value; };
  Index tasks_, workers_;
  Scratch taken_;
};

}  // namespace regluon::REGLUON_ISA
