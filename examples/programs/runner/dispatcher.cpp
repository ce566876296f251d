#include "runner/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace programs {
namespace {

/// So many failures in a row are unlikely to be the points', before and after any success.
constexpr int hopeless_streak = 4;
constexpr int outage_streak = 8;

/// A point has failed after one failure of its own, three in doubt, or twelve of the cluster's,
/// which by then must be refusing that point alone.
constexpr int full_blame = 12;

int blame_for(Fault fault) {
  if (fault == Fault::cluster) {
    return 1;
  }
  return fault == Fault::unsure ? full_blame / 3 : full_blame;
}

}  // namespace

Dispatcher::Dispatcher(std::optional<bquad::Vector> good_point, bool has_been_read)
    : good_point_(std::move(good_point)), has_been_read_(has_been_read) {}

void Dispatcher::add(bquad::Vector point) { queue_.push_back({std::move(point)}); }

void Dispatcher::postpone(bquad::Vector point) {
  suspects_.push_back({{.task = {std::move(point)}, .result = {}}, turns_});
}

bquad::Index Dispatcher::drop_waiting() {
  return std::ssize(std::exchange(queue_, {})) +
         static_cast<bquad::Index>(std::erase_if(
             suspects_, [](const Suspect& each) { return each.run.task.blame < full_blame; }));
}

bool Dispatcher::is_paused() const {
  return has_unread_ || streak_ >= (good_point_ ? outage_streak : hopeless_streak);
}

bool Dispatcher::needs_control() const {
  const auto awaits_retry = [](const Suspect& each) { return each.run.task.blame < full_blame; };
  return running_ == 0 && good_point_ && !has_unread_ && !control_failed_ &&
         (is_paused() ||
          (!expects_more_ && queue_.empty() && std::ranges::any_of(suspects_, awaits_retry)));
}

bool Dispatcher::is_idle() const {
  return running_ == 0 && !needs_control() && (queue_.empty() || is_paused() || control_failed_);
}

std::optional<Task> Dispatcher::start() {
  Task task;
  if (needs_control()) {
    task = {.point = *good_point_, .is_control = true};
  } else if (queue_.empty() || is_paused() || control_failed_) {
    return std::nullopt;
  } else {
    task = std::move(queue_.front());
    queue_.pop_front();
  }
  task.turn = ++turns_;
  ++running_;
  return task;
}

std::vector<EndedRun> Dispatcher::finish(EndedRun run) {
  --running_;
  if (run.result.has_failed()) {
    const bool is_unread = run.result.fault == Fault::output && !has_been_read_;
    if (!first_failure_ || (is_unread && !has_unread_)) {
      first_failure_ = run;
    }
    has_unread_ = has_unread_ || is_unread;
    ++streak_;
    const bool is_first_try = run.task.blame == 0;
    run.task.blame += blame_for(run.result.fault);
    if (run.task.is_control) {
      control_failed_ = true;
    } else if (is_first_try && run.task.blame < full_blame) {
      queue_.push_back(std::move(run.task));
    } else {
      suspects_.push_back({std::move(run), turns_});
    }
    return {};
  }
  good_point_ = run.task.point;
  has_been_read_ = true;
  has_unread_ = false;
  streak_ = 0;
  first_failure_.reset();
  std::vector<EndedRun> settled;
  std::erase_if(suspects_, [&](const Suspect& each) {
    if (each.horizon >= run.task.turn) {
      return false;
    }
    if (each.run.task.blame < full_blame) {
      queue_.push_back(each.run.task);
    } else {
      settled.push_back(each.run);
    }
    return true;
  });
  if (!run.task.is_control) {
    settled.push_back(std::move(run));
  }
  return settled;
}

std::optional<EndedRun> Dispatcher::obstacle() const {
  return is_paused() || control_failed_ || !good_point_ ? first_failure_ : std::nullopt;
}

std::vector<EndedRun> Dispatcher::last_failures() {
  std::vector<EndedRun> failures;
  for (Suspect& each : std::exchange(suspects_, {})) {
    failures.push_back(std::move(each.run));
  }
  return failures;
}

}  // namespace programs
