#pragma once

#include <chrono>

#include "bindings.hpp"

namespace bindings {

/// Passes the library's progress on to Python, which is also how Ctrl-C is noticed. An exception
/// there cancels the work, so that every thread stops, and is kept for `rethrow`.
class Watcher {
 public:
  /// It calls at most once in each `period` of seconds, since every call waits for Python's lock.
  Watcher(bq::Progress callback, double period)
      : state_(std::make_shared<State>(State{std::move(callback), Seconds(period)})) {}

  [[nodiscard]] bq::Progress progress() const {
    return [state = state_](std::string_view stage, double fraction) {
      if (is_exiting()) {
        return false;
      }
      if (Clock::now() - state->last_call < state->period) {
        return !state->error;
      }
      state->last_call = Clock::now();
      try {
        return !state->error && state->callback(stage, fraction);
      } catch (const nb::python_error&) {
        state->error = std::current_exception();
        return false;
      }
    };
  }

  void rethrow() const {
    if (const std::exception_ptr error = std::exchange(state_->error, nullptr)) {
      std::rethrow_exception(error);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  struct State {
    bq::Progress callback;
    Seconds period;
    Clock::time_point last_call = Clock::now();
    std::exception_ptr error{};
  };
  std::shared_ptr<State> state_;
};

}  // namespace bindings
