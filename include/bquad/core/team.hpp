#pragma once

// How OpenMP's threads share loops within loops. OpenMP's own tasks would serve, but LLVM's library
// crashes once a thread that made some has ended.

#ifdef _OPENMP

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/types.hpp>
#include <cfenv>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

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

class Team {
 public:
  /// The team in whose task the calling thread is, unless the host has since begun its own region.
  static Team* at_hand() { return seat().level == omp_get_level() ? seat().team : nullptr; }

  /// Gathers a new team for the loop.
  static void run(SharedLoop& loop) {
    Team team;
    Offer whole{.loop = &loop, .joined = 1};  // so that none goes before the leader has come
#pragma omp parallel
    {
      Lock lock(team.mutex_);
      const bool leads = omp_get_thread_num() == 0;
      whole.joined += leads ? 0 : 1;
      team.work_on(whole, leads, lock);
      team.help_within(whole, lock);
    }
  }

  /// Runs a loop within one of its tasks, with at most so many of its idle threads.
  void share(SharedLoop& loop, Index most_helpers) {
    Offer offer{.loop = &loop, .outer = seat().offer, .places = most_helpers, .joined = 1};
    Lock lock(mutex_);
    offers_.push_back(&offer);
    announce_change();
    work_on(offer, true, lock);
    std::erase(offers_, &offer);
    help_within(offer, lock);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Offer {
    SharedLoop* loop = nullptr;
    const Offer* outer = nullptr;
    Index places = 0;
    Index joined = 0;

    [[nodiscard]] bool is_within(const Offer& other) const {
      return outer != nullptr && (outer == &other || outer->is_within(other));
    }
  };

  struct Seat {
    Team* team = nullptr;
    const Offer* offer = nullptr;
    int level = -1;
  };

  /// An idle thread watches for so long before it sleeps, which is about what a few wakings cost.
  static constexpr double watching_seconds = 1e-4;

  static Seat& seat() {
    thread_local Seat own;
    return own;
  }

  void work_on(Offer& offer, bool leads, Lock& lock) {
    lock.unlock();
    const Seat before = std::exchange(seat(), {this, &offer, omp_get_level()});
    offer.loop->join(leads);
    seat() = before;
    lock.lock();
    offer.places = 0;
    if (--offer.joined == 0) {
      announce_change();
    }
  }

  /// Returns once all have left the loop. It takes up no loop outside that one, which might need a
  /// lock that this thread holds.
  void help_within(const Offer& offer, Lock& lock) {
    while (offer.joined > 0) {
      const auto open = std::find_if(offers_.begin(), offers_.end(), [&](const Offer* each) {
        return each->places > 0 && each->is_within(offer);
      });
      if (open == offers_.end()) {
        await_change(lock);
      } else {
        --(*open)->places;
        ++(*open)->joined;
        work_on(**open, false, lock);
      }
    }
  }

  void announce_change() {
    changed_.notify_all();
    ++changes_;
  }

  void await_change(Lock& lock) {
    const auto has_changed = [this, seen = changes_.load()] { return changes_ != seen; };
    lock.unlock();
    for (const double end = omp_get_wtime() + watching_seconds;
         !has_changed() && omp_get_wtime() < end;) {
    }
    lock.lock();
    changed_.wait(lock, has_changed);
  }

  std::mutex mutex_;  // guards the offers too
  std::condition_variable changed_;
  std::atomic<unsigned> changes_ = 0;
  std::vector<Offer*> offers_;
};

}  // namespace bquad::detail

#endif
