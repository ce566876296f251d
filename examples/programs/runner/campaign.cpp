#include "runner/campaign.hpp"

#include <array>
#include <chrono>
#include <csignal>
#include <iostream>

#include "text/digits.hpp"

namespace programs {
namespace {

/// If so many runs fail before any succeeds, the fault is unlikely to be the points'.
constexpr Index hopeless_failures = 4;

std::atomic<bool> runs_abandoned;

/// While it lasts, the signals that ask a program to end set `runs_abandoned`. A file that grows
/// past its limit gives an error, as on a full disk.
class SignalGuard {
 public:
  SignalGuard() {
    runs_abandoned = false;
    for (auto& [signal, before] : handlers_) {
      before = std::signal(
          signal, signal == SIGXFSZ ? +[](int) {} : +[](int) { runs_abandoned = true; });
      if (before == SIG_IGN) {  // as under nohup
        std::signal(signal, SIG_IGN);
      }
    }
  }

  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;

  ~SignalGuard() {
    for (const auto& [signal, before] : handlers_) {
      std::signal(signal, before);
    }
  }

 private:
  std::array<std::pair<int, void (*)(int)>, 4> handlers_{
      {{SIGINT, {}}, {SIGTERM, {}}, {SIGHUP, {}}, {SIGXFSZ, {}}}};
};

/// Its last few lines, safe to print.
std::string last_lines(const std::string& complaint) {
  constexpr std::size_t longest = 1000;
  std::string end = complaint.substr(complaint.size() - std::min(complaint.size(), longest));
  std::ranges::replace_if(
      end, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return end.erase(end.find_last_not_of('\n') + 1);
}

class Campaign {
 public:
  Campaign(const RunJob& job, const Goal& goal, const InputLaw& law, const Simulator& simulator,
           RunsTable& table, GoalPlanner& planner)
      : job_(job),
        goal_(goal),
        law_(law),
        table_(table),
        planner_(planner),
        workers_(simulator, table, runs_abandoned, {job.jobs, job.timeout, goal.evidence}),
        earlier_(table.earlier_rows().rows()),
        done_(earlier_),
        asked_(earlier_) {
    const Matrix& rows = table.earlier_rows();
    const auto x = rows.leftCols(rows.cols() - 1);
    std::vector<Index> good;
    std::vector<Index> failed;
    for (Index row = 0; row < rows.rows(); ++row) {
      (std::isfinite(rows(row, x.cols())) ? good : failed).push_back(row);
    }
    planner_.tell(x(good, Eigen::all), rows(good, x.cols()));
    planner_.tell_failed(x(failed, Eigen::all));
    failed_ = std::ssize(failed);
  }

  void run() {
    if (earlier_ > 0 && has_tolerance()) {
      review();
    }
    for (Workers::State state; supply(state), asked_ > done_; take(state.finished)) {
      state = workers_.wait();
      require<Interrupted>(!runs_abandoned, "interrupted; the runs that ended are in ",
                           job_.report.file, ", and the same command goes on from there");
    }
    require<std::runtime_error>(!is_hopeless() && (done_ > failed_ || first_failure_.empty()),
                                "the first runs all failed. ", first_failure_,
                                "\nTheir points will not be tried again, so if the command was at "
                                "fault, remove their rows from ",
                                job_.report.file);
    if (has_tolerance() && !has_converged_) {
      std::cerr << "warning (tolerance_missed): The runs ran out before the tolerance was "
                   "confirmed. Raise --max-runs to go on.\n";
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool has_tolerance() const {
    return job_.absolute_tolerance > 0 || job_.relative_tolerance > 0;
  }
  [[nodiscard]] bool is_hopeless() const {
    return failures_in_a_row_ == done_ - earlier_ && failures_in_a_row_ >= hopeless_failures;
  }

  void take(const std::vector<FinishedRun>& finished) {
    for (const auto& [run, complaint] : finished) {
      ++done_;
      run_seconds_ += run.seconds;
      failures_in_a_row_ = run.value ? 0 : failures_in_a_row_ + 1;
      if (run.value) {
        planner_.tell(run.point.transpose(), Vector::Constant(1, *run.value));
        continue;
      }
      ++failed_;
      planner_.tell_failed(run.point.transpose());
      const std::string account = text("Run ", run.number, " failed (", run.failure, "); see ",
                                       table_.folder_of(run.number).string());
      std::cerr << account << '\n';
      if (first_failure_.empty()) {
        first_failure_ =
            account + (complaint.empty() ? "" : ". It said:\n" + last_lines(complaint));
      }
    }
  }

  /// The points to keep ready beyond those for the free workers. A search does best with the latest
  /// values, so it plans ahead only if the workers would otherwise wait for a noticeable share of
  /// their time.
  [[nodiscard]] Index reserve() const {
    constexpr double noticeable_share = 0.02;
    constexpr double instant_seconds = 0.1;
    const double seconds = run_seconds_ / static_cast<double>(std::max(done_ - earlier_, Index{1}));
    const double share = planning_seconds_ / std::max(seconds, instant_seconds);
    if (is_search() && (seconds < instant_seconds || share < noticeable_share)) {
      return 0;
    }
    return job_.jobs * std::min<Index>(1 + std::lround(share), 4);
  }

  [[nodiscard]] bool is_search() const { return goal_.evidence || goal_.is_probability(); }

  void supply(const Workers::State& state) {
    if (is_hopeless() || has_converged_) {
      asked_ -= workers_.drop_queue();
      return;
    }
    const Index short_by = job_.jobs - state.running + reserve() - state.queued;
    const Index left = goal_.planned_runs - asked_;
    const auto start = Clock::now();
    if (short_by > 0 && left > 0) {
      // The integral's model is dear to refit, and loses little by choosing a batch.
      constexpr Index most_at_once = 2048;
      const Index count = std::min({short_by + (is_search() ? 0 : done_ / 8), left, most_at_once});
      workers_.add(planner_.ask(count));
      asked_ += count;
    }
    // A review costs little more just after the model has been refitted.
    if (done_ > reviewed_ + reviewed_ / 16 && (short_by > 0 || left <= 0) &&
        (left > 0 || asked_ > done_ || has_tolerance())) {
      review();
    }
    if (short_by > 0 && left > 0) {
      planning_seconds_ = std::max(std::chrono::duration<double>(Clock::now() - start).count(),
                                   planning_seconds_ / 2);
    }
  }

  /// Shows the estimate so far, and notes whether it meets a tolerance. An interval can be narrow
  /// by luck, so the estimate before must agree, unless this is the first of a table that was
  /// resumed.
  void review() {
    reviewed_ = done_;
    std::string line = text(done_, " of ", goal_.planned_runs, " runs",
                            failed_ > 0 ? text(", ", failed_, " failed") : "");
    if (const std::optional<Standing> standing = planner_.standing()) {
      const double factor = is_search() ? 1 : law_.factor;
      const double value =
          goal_.evidence ? standing->value + std::log(law_.factor) : standing->value * factor;
      const double half_width = (standing->interval.upper - standing->interval.lower) / 2 * factor;
      const double allowed =
          std::max(job_.absolute_tolerance, job_.relative_tolerance * std::abs(value));
      const bool agrees =
          done_ == earlier_ || (previous_ && std::abs(value - *previous_) <= 2 * allowed);
      has_converged_ = has_tolerance() && standing->is_settled && half_width <= allowed && agrees;
      previous_ =
          standing->is_settled && half_width <= 10 * allowed ? std::optional(value) : std::nullopt;
      line +=
          text(": ", goal_.evidence ? "ln Z" : (is_search() ? "probability" : "estimate"), " ",
               supported_text(value, half_width), ", within ", error_text(half_width), " at 95%");
    }
    std::cerr << line << '\n';
  }

  const RunJob& job_;
  const Goal& goal_;
  const InputLaw& law_;
  RunsTable& table_;
  GoalPlanner& planner_;
  Workers workers_;
  Index earlier_;  // the runs that were in the table
  Index done_;
  Index asked_;
  Index failed_ = 0;
  Index failures_in_a_row_ = 0;
  Index reviewed_ = 0;
  std::string first_failure_;
  double run_seconds_ = 0;
  double planning_seconds_ = 0;
  std::optional<double> previous_;
  bool has_converged_ = false;
};

}  // namespace

void run_campaign(const RunJob& job, const Goal& goal, const InputLaw& law,
                  const Simulator& simulator, RunsTable& table, GoalPlanner& planner) {
  const SignalGuard signals;
  Campaign(job, goal, law, simulator, table, planner).run();
}

}  // namespace programs
