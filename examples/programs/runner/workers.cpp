#include "runner/workers.hpp"

#include <chrono>
#include <utility>

namespace programs {

Workers::Workers(const Simulator& simulator, RunsTable& table, std::atomic<bool>& abandoned,
                 const Settings& settings)
    : simulator_(simulator), table_(table), abandoned_(abandoned), settings_(settings) {}

Workers::~Workers() {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void Workers::add(const Matrix& points) {
  const std::scoped_lock lock(mutex_);
  for (const auto& point : points.rowwise()) {
    queue_.emplace_back(point.transpose());
    if (std::ssize(threads_) < settings_.count) {
      threads_.emplace_back([this] { work(); });
    }
  }
  has_work_.notify_all();
}

Index Workers::drop_queue() {
  const std::scoped_lock lock(mutex_);
  return std::ssize(std::exchange(queue_, {}));
}

Workers::State Workers::wait() {
  std::unique_lock lock(mutex_);
  // A signal's handler cannot notify, so the caller must look for itself now and then.
  has_news_.wait_for(lock, std::chrono::milliseconds(50), [&] { return !finished_.empty(); });
  if (error_ && running_ == 0) {
    std::rethrow_exception(error_);
  }
  return {std::exchange(finished_, {}), static_cast<Index>(queue_.size()), running_};
}

FinishedRun Workers::run_one(Vector point, Index number) const {
  const auto start = std::chrono::steady_clock::now();
  TrialResult result =
      simulator_.run({point, table_.folder_of(number), settings_.timeout, &abandoned_});
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const bool may_be_infinite = settings_.allows_minus_infinity && result.value && *result.value < 0;
  if (result.value && !std::isfinite(*result.value) && !may_be_infinite) {
    result = {std::nullopt, "gave " + exact_text(*result.value), result.complaint};
  }
  return {{std::move(point), number, time.count(), result.value, result.failure},
          result.value ? "" : result.complaint};
}

void Workers::work() {
  std::unique_lock lock(mutex_);
  while (has_work_.wait(lock, [&] { return abandoned_ || (!queue_.empty() && !error_); }),
         !abandoned_) {
    Vector point = std::move(queue_.front());
    queue_.pop_front();
    const Index number = table_.next_number();
    ++running_;
    try {
      lock.unlock();
      FinishedRun run = run_one(std::move(point), number);
      lock.lock();
      if (run.record.value || !abandoned_) {
        table_.append(run.record);
        finished_.push_back(std::move(run));
      }
    } catch (const std::exception&) {
      if (!lock.owns_lock()) {
        lock.lock();
      }
      error_ = error_ || abandoned_ ? error_ : std::current_exception();
    }
    --running_;
    has_news_.notify_all();
  }
}

}  // namespace programs
