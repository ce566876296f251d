#pragma once

#include <algorithm>
#include <bquad/core/team.hpp>
#include <bquad/core/threads.hpp>

namespace bquad::detail {

/// A thread of a team that is already at work is worth calling on for so many elementary steps.
inline constexpr double helper_work = 1e4;

BQUAD_INLINE void parallel_for(Index count, [[maybe_unused]] double work,
                               FunctionRef<void(Index)> body) {
#ifdef _OPENMP
  Team* const team = Team::at_hand();
  if (count > 1 && work >= (team != nullptr ? 2 * helper_work : parallel_work)) {
    SharedLoop loop(count, body);
    if (team != nullptr) {
      const double threads = std::min<double>(omp_get_num_threads(), work / helper_work);
      team->share(loop, std::min(count, static_cast<Index>(threads)) - 1);
    } else {
      Team::run(loop);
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
