#pragma once

// Which point to run next, and whether a failure was its own. A failure counts against a point only
// once a run that began after it has succeeded, which shows that the cluster was working.

#include <deque>
#include <vector>

#include "runner/simulators/simulator.hpp"

namespace programs {

struct Task {
  bquad::Vector point;
  /// Counts the tasks as they start.
  std::size_t turn = 0;
  /// Grows with each failure, until the point is held to have failed.
  int blame = 0;
  /// A control repeats a point that has succeeded, only to see if the simulator still works.
  bool is_control = false;
};

struct EndedRun {
  Task task;
  bquad::Index number = 0;
  double seconds = 0;
  TrialResult result;
};

/// It has no lock of its own.
class Dispatcher {
 public:
  /// `good_point` has succeeded before, if any has. Until a result `has_been_read`, an output that
  /// cannot be read stops the work.
  Dispatcher(std::optional<bquad::Vector> good_point, bool has_been_read);

  void add(bquad::Vector point);

  /// A point whose output could not be read, which is run again once another has succeeded.
  void postpone(bquad::Vector point);

  /// Says whether more points may be added later. If not, the failures in doubt are looked into.
  void expect_more(bool more) { expects_more_ = more; }

  /// Drops the points that wait to be run, for the first time or again, and says how many.
  bquad::Index drop_waiting();

  /// Nothing if no run should start now.
  std::optional<Task> start();

  /// Returns the runs that are now to be recorded.
  std::vector<EndedRun> finish(EndedRun run);

  /// For a run that has no result to judge.
  void cancel() { --running_; }

  [[nodiscard]] bquad::Index queued() const { return std::ssize(queue_); }
  [[nodiscard]] bquad::Index running() const { return running_; }
  [[nodiscard]] bool is_paused() const;
  /// Whether nothing is running, and nothing would start.
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] bool has_doubts() const { return !suspects_.empty(); }

  /// Once it is idle: the failure that stopped the work, if one did.
  [[nodiscard]] std::optional<EndedRun> obstacle() const;

  /// Once it is idle with no obstacle: the last failures, which no run followed.
  std::vector<EndedRun> last_failures();

 private:
  struct Suspect {
    EndedRun run;
    /// The tasks that had started when it ended.
    std::size_t horizon = 0;
  };

  [[nodiscard]] bool needs_control() const;

  std::optional<bquad::Vector> good_point_;
  bool has_been_read_;
  bool expects_more_ = true;
  std::deque<Task> queue_;
  std::vector<Suspect> suspects_;
  std::size_t turns_ = 0;
  bquad::Index running_ = 0;
  /// The failures since the last success, and the one of them to show.
  int streak_ = 0;
  std::optional<EndedRun> first_failure_;
  bool has_unread_ = false;
  bool control_failed_ = false;
};

}  // namespace programs
