#include "runner/simulators/server_queue.hpp"

#include <utility>

namespace programs {

ServerQueue::Ticket ServerQueue::join() {
  const std::scoped_lock lock(mutex_);
  for (auto& [ticket, other] : requests_) {
    other.is_alone = false;
  }
  requests_[next_] = {Clock::now(), Clock::now(), requests_.empty()};
  return next_++;
}

bool ServerQueue::is_overdue(Ticket ticket, double timeout) const {
  // A server that works has this many timeouts in which to finish a run that was given up.
  constexpr double patience = 10;
  const std::scoped_lock lock(mutex_);
  const std::chrono::duration<double> time = Clock::now() - requests_.at(ticket).begun;
  // The requests behind the first wait until it has been given up.
  const bool may_be_waiting = may_be_busy_ || ticket != requests_.begin()->first;
  return timeout > 0 && time.count() > timeout * (has_answered_ && may_be_waiting ? patience : 1);
}

void ServerQueue::leave(Ticket ticket) {
  // Requests that are sent so close together may arrive in either order.
  constexpr std::chrono::milliseconds together{250};
  const std::scoped_lock lock(mutex_);
  const Clock::time_point sent = requests_.extract(ticket).mapped().sent;
  for (auto& [other, request] : requests_) {
    if (may_be_busy_ || sent < request.sent + together) {
      request.begun = Clock::now();
    }
  }
  has_answered_ = true;
  may_be_busy_ = false;
}

Fault ServerQueue::give_up(Ticket ticket) {
  const std::scoped_lock lock(mutex_);
  const bool is_first = ticket == requests_.begin()->first;
  const bool is_alone = requests_.extract(ticket).mapped().is_alone;
  if (std::exchange(may_be_busy_, true) || !is_first) {
    return Fault::cluster;
  }
  return is_alone ? Fault::point : Fault::unsure;
}

}  // namespace programs
