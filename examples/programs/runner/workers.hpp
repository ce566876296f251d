#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "runner/runs_table.hpp"
#include "runner/simulator.hpp"

namespace programs {

struct FinishedRun {
  RunRecord record;
  /// The end of what the simulator said, if it failed.
  std::string complaint;
};

/// Threads that take points from a queue, run them, and record each run as it ends. They never wait
/// for the planning, so long as the queue has points.
class Workers {
 public:
  struct Settings {
    Index count = 1;
    double timeout = 0;
    bool allows_minus_infinity = false;
  };

  struct State {
    /// Since the last call.
    std::vector<FinishedRun> finished;
    Index queued = 0;
    Index running = 0;
  };

  /// It refers to the first three. Setting `abandoned` ends the runs in flight, unrecorded.
  Workers(const Simulator& simulator, RunsTable& table, std::atomic<bool>& abandoned,
          const Settings& settings);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  /// Abandons the runs in flight.
  ~Workers();

  void add(const Matrix& points);

  /// Drops the points that have not been started, and says how many they were.
  Index drop_queue();

  /// Waits a moment for a run to end. If a worker could not go on, this throws its error once the
  /// other runs in flight have been recorded.
  State wait();

 private:
  void work();
  [[nodiscard]] FinishedRun run_one(Vector point, Index number) const;

  const Simulator& simulator_;
  RunsTable& table_;
  std::atomic<bool>& abandoned_;
  Settings settings_;
  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_news_;
  std::deque<Vector> queue_;
  std::vector<FinishedRun> finished_;
  Index running_ = 0;
  std::exception_ptr error_;
  std::vector<std::thread> threads_;
};

}  // namespace programs
