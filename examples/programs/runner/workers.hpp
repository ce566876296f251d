#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "runner/dispatcher.hpp"
#include "runner/records/runs_table.hpp"

namespace programs {

/// Threads that run the dispatcher's tasks, and record each run as soon as it is settled. They
/// never wait for the planning, so long as there are points in the queue.
class Workers {
 public:
  struct State {
    /// Since the last call.
    std::vector<EndedRun> ended;
    std::vector<RunRecord> recorded;
  };

  /// Fills in a run's result and its time.
  using Evaluate = std::function<void(EndedRun&)>;

  /// It refers to `table` and `abandoned`. Setting that ends the runs in flight, unrecorded.
  Workers(Evaluate evaluate, Dispatcher dispatcher, RunsTable& table, std::atomic<bool>& abandoned,
          Index count);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  /// Abandons the runs in flight.
  ~Workers();

  void add(const Matrix& points);

  /// Calls `use` with the dispatcher, while no worker has it.
  template <class Use>
  auto with_dispatcher(Use use) {
    const std::scoped_lock lock(mutex_);
    wake();
    return use(dispatcher_);
  }

  /// Waits a moment for a run to end. If a worker could not go on, this throws its error once the
  /// other runs in flight have been recorded.
  State wait();

  /// Once the dispatcher is idle.
  State record_last_failures();

 private:
  /// Wakes one thread, and each that finds a task wakes the next.
  void wake();
  void work();
  void record(const std::vector<EndedRun>& runs);

  Evaluate evaluate_;
  Dispatcher dispatcher_;
  RunsTable& table_;
  std::atomic<bool>& abandoned_;
  Index count_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_news_;
  State news_;
  std::exception_ptr error_;
  std::vector<std::thread> threads_;
};

RunRecord record_of(const EndedRun& run);

}  // namespace programs
