#pragma once

#include <bquad/core/function_ref.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/core/types.hpp>
#include <memory>
#include <mutex>
#include <vector>

namespace bquad::detail {

/// Below this many elementary steps, waking other threads costs more than it saves.
inline constexpr double parallel_work = 2e5;

/// Runs body(0) ... body(count - 1), on OpenMP's threads if `work` is worth it, and rethrows a
/// task's exception. The first task runs on the calling thread, which alone reports progress.
/// Callers cut their tasks without regard to the thread count, so results do not depend on it.
/// A loop within a task is shared with the threads that have run out of tasks.
void parallel_for(Index count, double work, FunctionRef<void(Index)> body);

/// Runs body(first, size) over consecutive ranges of at most `block` of the `count` items.
void parallel_ranges(Index count, Index block, double work_per_item,
                     FunctionRef<void(Index, Index)> body);

using Tasks = std::vector<Closure<void()>>;

/// Runs long tasks side by side.
void run_together(const Tasks& tasks);

/// Runs them one after another, each with all of the threads.
void run_in_turn(const Tasks& tasks);

/// Runs `body` on this thread while the others stand by to share its loops, which is cheaper than
/// gathering them for each.
void with_threads_at_hand(FunctionRef<void()> body);

/// A value computed on first use, once, whichever thread asks. Copies share it.
template <class Value>
class Lazy {
 public:
  Lazy() = default;

  explicit Lazy(Closure<Value()> compute) : state_(shared_new<State>()) {
    state_->compute = std::move(compute);
  }

  const Value& operator()() const {
    const std::scoped_lock lock(state_->mutex);
    if (state_->compute) {
      state_->value = state_->compute();
      state_->compute = nullptr;
    }
    return state_->value;
  }

 private:
  struct State {
    std::mutex mutex;
    Closure<Value()> compute;
    Value value{};
  };
  std::shared_ptr<State> state_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/core/threads.ipp>
#endif
