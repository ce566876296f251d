#include "runner/campaign.hpp"

#include <chrono>
#include <iostream>
#include <utility>

#include "runner/interruption.hpp"
#include "runner/workers.hpp"
#include "text/digits.hpp"

namespace programs {
namespace {

class Campaign : Setting {
 public:
  /// `rows` are those of the table, and `unread` the points to run again after a success.
  Campaign(const Setting& setting, const RunRows& rows, const Matrix& unread)
      : Setting(setting),
        workers_([this](EndedRun& run) { evaluator.evaluate(run, table, Interruption::asked); },
                 dispatcher_for(rows, unread), table, Interruption::asked, job.jobs),
        earlier_(rows.size()),
        asked_(earlier_ + unread.rows()),
        rows_(rows),
        rules_(planners.each().size(), {job.absolute_tolerance, job.relative_tolerance}) {
    planners.tell(rows.x, rows.y);
    planners.expect(unread);
    for (Index row = 0; row < rows.size(); ++row) {
      failed_ += rows.succeeded(row) ? 0 : 1;
    }
  }

  void run() {
    if (earlier_ > 0 && has_tolerance()) {
      review();
    }
    do {
      supply();
      take(workers_.wait());
    } while (!is_over());
    if (workers_.with_dispatcher(std::mem_fn(&Dispatcher::has_doubts)) || obstacle()) {
      // A scheduler may signal the simulators a moment before it signals us.
      constexpr std::chrono::milliseconds moment{500};
      for (const auto end = Clock::now() + moment; Clock::now() < end;) {
        take(workers_.wait());
      }
    }
    require_no_obstacle();
    take(workers_.record_last_failures());
    if (const std::optional<Index> output = absent_output()) {
      fail<std::runtime_error>("none of ", done() - failed_, " runs has given a value for ",
                               in_quotes(job.outputs[*output]),
                               ". If that name is wrong, mend it in --output and in the header of ",
                               job.report.file,
                               ", and give --same-model. If only those points were at fault, give "
                               "the same command again.");
    }
    if (is_used_up_) {
      std::cerr << "warning (measure_used_up): Every point of the measure has been run. If the "
                   "simulator is noisy, give --noise-variance to have them run again.\n";
    } else if (has_tolerance() && !has_converged_ && !has_fill_value_) {
      std::cerr << "warning (tolerance_missed): The runs ran out before the tolerance was "
                   "confirmed. Raise --max-runs to go on.\n";
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Dispatcher dispatcher_for(const RunRows& rows, const Matrix& unread) const {
    std::optional<Vector> good_point;
    for (Index row = 0; row < rows.size(); ++row) {
      if (rows.succeeded(row)) {
        good_point = rows.x.row(row).transpose();
      }
    }
    Dispatcher dispatcher(good_point, evaluator.has_been_read());
    for (const auto& point : unread.rowwise()) {
      dispatcher.postpone(point.transpose());
    }
    return dispatcher;
  }

  [[nodiscard]] Index done() const { return rows_.size(); }
  [[nodiscard]] bool has_tolerance() const { return rules_[0].has_tolerance(); }
  [[nodiscard]] bool should_stop() const {
    return has_converged_ || has_fill_value_ || absent_output();
  }
  [[nodiscard]] bool wants_more() const {
    return !should_stop() && !is_used_up_ && asked_ < goal.planned_runs;
  }

  /// One that no run has given, though enough have given others since the campaign began or
  /// resumed.
  [[nodiscard]] std::optional<Index> absent_output() const {
    constexpr Index enough_runs = 8;
    for (Index output = 0; output < rows_.y.cols() && successes_ >= enough_runs; ++output) {
      if (!rows_.y.col(output).array().isFinite().any()) {
        return output;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_over() {
    return workers_.with_dispatcher([&](Dispatcher& dispatcher) {
      dispatcher.expect_more(wants_more());
      return dispatcher.is_idle() && (!wants_more() || dispatcher.is_paused());
    });
  }

  [[nodiscard]] std::optional<EndedRun> obstacle() {
    return workers_.with_dispatcher(std::mem_fn(&Dispatcher::obstacle));
  }

  void require_no_obstacle() {
    const std::optional<EndedRun> failure = obstacle();
    if (!failure) {
      return;
    }
    const std::string account = full_account_of(*failure, table);
    require<std::runtime_error>(failure->result.fault != Fault::output || evaluator.has_been_read(),
                                "no result could be read. ", account);
    require<std::runtime_error>(done() > failed_, "the first runs all failed. ", account,
                                "\nNone is held against its point. If the points were at fault, "
                                "another --seed gives others.");
    fail<std::runtime_error>(
        "the simulator now fails even at a point where it has worked. ", account,
        "\nThese failures are not held against their points, and the same command goes on from ",
        job.report.file);
  }

  void take(const Workers::State& news) {
    require<Interrupted>(!Interruption::asked, "interrupted; the runs that ended are in ",
                         job.report.file, ", and the same command goes on from there");
    evaluator.note_first_result(record);
    for (const EndedRun& run : news.ended) {
      if (run.task.is_control) {
        std::cerr << "Run " << run.number << " repeated a good point, to test the simulator\n";
      }
      if (run.result.has_failed()) {
        std::cerr << account_of(run, table) << '\n';
      }
      for (std::size_t output = 0; output < run.result.values.size(); ++output) {
        if (!run.result.values[output]) {
          std::cerr << text("Run ", run.number, " gave no value for ",
                            in_quotes(job.outputs[output]), "; see ",
                            table.folder_of(run.number).string(), "\n");
        }
      }
    }
    for (const RunRecord& run : news.recorded) {
      run_seconds_ += run.seconds;
      rows_.add(run);
      ++(run.values.empty() ? failed_ : successes_);
      planners.tell(rows_.x.bottomRows(1), rows_.y.bottomRows(1));
    }
  }

  /// The points to keep ready beyond those for the free workers. A search does best with the latest
  /// values, so it plans ahead only if the workers would otherwise wait for a noticeable share of
  /// their time.
  [[nodiscard]] Index reserve() const {
    constexpr double noticeable_share = 0.02;
    constexpr double instant_seconds = 0.1;
    const double seconds =
        run_seconds_ / static_cast<double>(std::max(done() - earlier_, Index{1}));
    const double share = planning_seconds_ / std::max(seconds, instant_seconds);
    if (is_search() && (seconds < instant_seconds || share < noticeable_share)) {
      return 0;
    }
    return job.jobs * std::min<Index>(1 + std::lround(share), 4);
  }

  [[nodiscard]] bool is_search() const { return goal.evidence || goal.is_probability(); }

  void supply() {
    const auto [busy, is_paused] = workers_.with_dispatcher([&](Dispatcher& dispatcher) {
      asked_ -= should_stop() ? dispatcher.drop_waiting() : 0;
      return std::pair(dispatcher.running() + dispatcher.queued(), dispatcher.is_paused());
    });
    if (is_paused || has_converged_) {
      return;
    }
    const Index short_by = job.jobs + reserve() - busy;
    const Index left = wants_more() ? goal.planned_runs - asked_ : 0;
    const auto start = Clock::now();
    if (short_by > 0 && left > 0) {
      // The integral's model is dear to refit, and loses little by choosing a batch.
      constexpr Index most_at_once = 2048;
      const Matrix points =
          planners.ask(std::min({short_by + (is_search() ? 0 : done() / 8), left, most_at_once}));
      workers_.add(points);
      asked_ += points.rows();
      is_used_up_ = points.rows() == 0;
    }
    // A review costs little more just after the model has been refitted.
    if (bquad::StoppingRule::is_due(done(), reviewed_) && (short_by > 0 || left <= 0) &&
        (left > 0 || asked_ > done() || has_tolerance())) {
      review();
    }
    if (short_by > 0 && left > 0) {
      planning_seconds_ = std::max(std::chrono::duration<double>(Clock::now() - start).count(),
                                   planning_seconds_ / 2);
    }
  }

  /// Shows the estimate so far, and notes whether it meets a tolerance. The first estimate of a
  /// table that was resumed stands for the one before it too.
  void review() {
    reviewed_ = done();
    // The report refuses such a value, and no more runs should be spent until that is settled.
    has_fill_value_ = false;
    for (const auto& values : rows_.y.colwise()) {
      has_fill_value_ = has_fill_value_ ||
                        (!goal.evidence && !job.report.columns.format.missing.takes_fill_values() &&
                         fill_value_row(values));
    }
    std::string line = text(done(), " of ", goal.planned_runs, " runs",
                            failed_ > 0 ? text(", ", failed_, " failed") : "");
    has_converged_ = true;
    const char* separator = ": ";
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const std::optional<bquad::Standing> standing = scaled(planners.each()[i].standing());
      if (standing && done() == earlier_) {
        rules_[i].review(*standing);
      }
      has_converged_ = standing && rules_[i].review(*standing) && has_converged_;
      if (standing) {
        const double half_width = (standing->interval.upper - standing->interval.lower) / 2;
        line += text(std::exchange(separator, "; "), subject_of(i), " ",
                     supported_text(standing->value, half_width), ", within ",
                     error_text(half_width), " at 95%");
      }
    }
    std::cerr << line << '\n';
  }

  /// With the law's factor, as the answer has it.
  [[nodiscard]] std::optional<bquad::Standing> scaled(
      std::optional<bquad::Standing> standing) const {
    if (standing) {
      for (double* end : {&standing->value, &standing->interval.lower, &standing->interval.upper}) {
        *end = goal.evidence ? *end + std::log(law.factor) : *end * (is_search() ? 1 : law.factor);
      }
    }
    return standing;
  }

  [[nodiscard]] std::string subject_of(std::size_t planner) const {
    if (!goal.lower.empty()) {
      return "probability of missing a limit";
    }
    const std::string name = job.outputs.empty() ? evaluator.result_name() : job.outputs[planner];
    return text(goal.evidence ? "ln Z" : (is_search() ? "probability" : "estimate"),
                name.empty() ? "" : " for " + in_quotes(name));
  }

  Workers workers_;
  Index earlier_;  // the runs that were in the table
  Index asked_;
  RunRows rows_;                            // all that are recorded
  std::vector<bquad::StoppingRule> rules_;  // of each planner
  Index failed_ = 0;
  Index successes_ = 0;  // since it began or resumed
  Index reviewed_ = 0;
  double run_seconds_ = 0;
  double planning_seconds_ = 0;
  bool has_converged_ = false;
  bool has_fill_value_ = false;
  bool is_used_up_ = false;
};

}  // namespace

void run_campaign(const Setting& setting) {
  const Interruption interruption;
  const auto [rows, unread] = setting.evaluator.resume(setting.table, setting.record);
  // At least one run must be left, whose success the others wait for.
  const Index room =
      std::clamp(setting.goal.planned_runs - rows.size() - 1, Index{0}, unread.rows());
  Campaign(setting, rows, unread.topRows(room)).run();
}

}  // namespace programs
