#pragma once

// A server may evaluate one request at a time, and does not say which. This works out how long a
// request may have been evaluated for, so that its wait is not held against it.

#include <chrono>
#include <map>
#include <mutex>

#include "runner/simulators/simulator.hpp"

namespace programs {

/// Any thread may call it.
class ServerQueue {
 public:
  using Ticket = std::size_t;

  Ticket join();

  /// `timeout` is in seconds, or 0 for none.
  [[nodiscard]] bool is_overdue(Ticket ticket, double timeout) const;

  /// The server has answered, so the others may only now be starting.
  void leave(Ticket ticket);

  /// Says what the delay was due to.
  Fault give_up(Ticket ticket);

 private:
  using Clock = std::chrono::steady_clock;

  struct Request {
    Clock::time_point sent;
    /// The latest time at which its evaluation could have begun.
    Clock::time_point begun;
    bool is_alone = true;
  };

  mutable std::mutex mutex_;
  std::map<Ticket, Request> requests_;
  Ticket next_ = 0;
  bool has_answered_ = false;
  /// Whether it may still be at work on a request that was given up.
  bool may_be_busy_ = false;
};

}  // namespace programs
