#include "runner/workers.hpp"

#include <chrono>
#include <utility>

namespace programs {

Workers::Workers(Evaluate evaluate, Dispatcher dispatcher, RunsTable& table,
                 std::atomic<bool>& abandoned, Index count)
    : evaluate_(std::move(evaluate)),
      dispatcher_(std::move(dispatcher)),
      table_(table),
      abandoned_(abandoned),
      count_(count) {}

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

void Workers::wake() {
  while (std::ssize(threads_) <
         std::min(count_, dispatcher_.running() + dispatcher_.queued() + 1)) {
    threads_.emplace_back([this] { work(); });
  }
  has_work_.notify_one();
}

void Workers::add(const Matrix& points) {
  const std::scoped_lock lock(mutex_);
  for (const auto& point : points.rowwise()) {
    dispatcher_.add(point.transpose());
  }
  wake();
}

Workers::State Workers::wait() {
  std::unique_lock lock(mutex_);
  // A signal's handler cannot notify, so the caller must look for itself now and then.
  has_news_.wait_for(lock, std::chrono::milliseconds(50), [&] { return !news_.ended.empty(); });
  if (error_ && dispatcher_.running() == 0) {
    std::rethrow_exception(error_);
  }
  return std::exchange(news_, {});
}

Workers::State Workers::record_last_failures() {
  const std::scoped_lock lock(mutex_);
  record(dispatcher_.last_failures());
  return std::exchange(news_, {});
}

void Workers::record(const std::vector<EndedRun>& runs) {
  std::vector<RunRecord> records;
  for (const EndedRun& run : runs) {
    records.push_back(record_of(run));
  }
  table_.append(records);
  news_.recorded.insert(news_.recorded.end(), records.begin(), records.end());
}

void Workers::work() {
  std::unique_lock lock(mutex_);
  while (!abandoned_) {
    const std::optional<Task> task = error_ ? std::nullopt : dispatcher_.start();
    if (!task) {
      has_work_.wait(lock);
      continue;
    }
    has_work_.notify_one();
    EndedRun run{*task, table_.next_number(), 0, {}};
    lock.unlock();
    std::exception_ptr error;
    try {
      evaluate_(run);
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    lock.lock();
    if (error || (abandoned_ && run.result.has_failed())) {
      dispatcher_.cancel();
    } else {
      try {
        news_.ended.push_back(run);
        record(dispatcher_.finish(std::move(run)));
      } catch (const std::exception&) {
        error = std::current_exception();
      }
    }
    error_ = error_ || abandoned_ ? error_ : error;
    has_news_.notify_all();
  }
}

RunRecord record_of(const EndedRun& run) {
  return {run.task.point, run.number, run.seconds, run.result.values, run.result.failure};
}

}  // namespace programs
