#pragma once

#include <algorithm>
#include <atomic>
#include <bquad/core/threads.hpp>
#include <cfenv>
#include <exception>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace bquad::detail {

/// The tasks of one loop. Each thread that joins it takes the next until none is left.
class SharedLoop {
 public:
  SharedLoop(Index count, FunctionRef<void(Index)> body) : count_(count), body_(body) {
    std::fegetenv(&callers_);
  }

  /// The thread that made the loop joins it once, as the leader.
  void join(bool leads) {
    // The pool's threads belong to the host, and may round or trap otherwise than the caller.
    std::fenv_t own{};
    std::fegetenv(&own);
    std::fesetenv(&callers_);
    for (Index task = leads ? 0 : next_++; task < count_ && !failed_; task = next_++) {
      try {
        body_(task);
      } catch (...) {
        if (!failed_.exchange(true)) {
          error_ = std::current_exception();
        }
      }
    }
    std::fesetenv(&own);
  }

  void rethrow_any_error() const {
    if (error_) {
      std::rethrow_exception(error_);
    }
  }

 private:
  Index count_;
  FunctionRef<void(Index)> body_;
  std::fenv_t callers_{};
  std::atomic<Index> next_ = 1;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

#ifdef _OPENMP
/// A thread of a team that is already at work is worth calling on for so many elementary steps.
inline constexpr double helper_work = 1e4;

/// The level of the team that this thread joined for a loop, or -1.
inline int& own_team_level() {
  thread_local int level = -1;
  return level;
}

inline void join_in_team(SharedLoop& loop, bool leads) {
  const int outer = std::exchange(own_team_level(), omp_get_level());
  loop.join(leads);
  own_team_level() = outer;
}

inline void run_in_new_team(SharedLoop& loop) {
#pragma omp parallel
  join_in_team(loop, omp_get_thread_num() == 0);
}

/// Threads that wait at the team's end take these offers. Any that are left over find no work.
inline void run_with_idle_threads(SharedLoop& loop, [[maybe_unused]] Index most_helpers) {
#if _OPENMP >= 200805  // which brought tasks
  // In a task of its own, the wait cannot take up an outer loop's offer while a lock is held.
#pragma omp task if (false) shared(loop)
  {
    for (Index helper = 0; helper < most_helpers; ++helper) {
#pragma omp task shared(loop)
      join_in_team(loop, false);
    }
    loop.join(true);
#pragma omp taskwait
  }
#else
  loop.join(true);
#endif
}
#endif

BQUAD_INLINE void parallel_for(Index count, [[maybe_unused]] double work,
                               FunctionRef<void(Index)> body) {
#ifdef _OPENMP
  const bool is_in_team = own_team_level() == omp_get_level();
  if (count > 1 && work >= (is_in_team ? 2 * helper_work : parallel_work)) {
    SharedLoop loop(count, body);
    if (is_in_team) {
      const double threads = std::min<double>(omp_get_num_threads(), work / helper_work);
      run_with_idle_threads(loop, std::min(count, static_cast<Index>(threads)) - 1);
    } else {
      run_in_new_team(loop);
    }
    loop.rethrow_any_error();
    return;
  }
#endif
  for (Index task = 0; task < count; ++task) {
    body(task);
  }
}

BQUAD_INLINE void parallel_ranges(Index count, Index block, double work_per_item,
                                  FunctionRef<void(Index, Index)> body) {
  parallel_for(ceil_div(count, block), static_cast<double>(count) * work_per_item,
               [&](Index task) { body(task * block, std::min(block, count - task * block)); });
}

BQUAD_INLINE void run_together(const Tasks& tasks) {
  parallel_for(std::ssize(tasks), infinity, [&](Index task) { tasks[task](); });
}

BQUAD_INLINE void run_in_turn(const Tasks& tasks) {
  for (const auto& task : tasks) {
    task();
  }
}

BQUAD_INLINE void with_threads_at_hand(FunctionRef<void()> body) {
  parallel_for(2, parallel_work, [&](Index task) {
    if (task == 0) {
      body();
    }
  });
}

}  // namespace bquad::detail
