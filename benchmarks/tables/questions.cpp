#include <bquad/fit.hpp>
#include <chrono>
#include <cstdio>

#include "cases.hpp"
#include "problems/problem.hpp"

namespace tables {
namespace {

/// The scores of one question over several tables. Errors and widths are in the question's unit.
class QuestionScores {
 public:
  /// The reference is sampled too, so an interval may miss it by `slack`.
  QuestionScores(const char* name, double slack) : name_(name), slack_(slack) {}

  void add(const bquad::Quantity& answer, double truth, double unit, double error,
           double chaos_error, bool print) {
    const auto [lower, upper] = answer.interval(0.95);
    const bool held = lower - slack_ * unit <= truth && truth <= upper + slack_ * unit;
    const double half_width = (upper - lower) / 2 / unit;
    held_ += held ? 1 : 0;
    errors_.push_back(error / unit);
    chaos_errors_.push_back(chaos_error / unit);
    widths_.push_back(half_width / std::max(std::abs(answer.value - truth) / unit, slack_));
    if (print) {
      std::printf("  %+.1e (%.1e) of %.1e%s", (answer.value - truth) / unit, error / unit,
                  half_width, held ? "       " : " MISSED");
    }
  }

  void print() const {
    const double error = problems::median(errors_);
    const double chaos = problems::median(chaos_errors_);
    std::printf("  %-18s %8.1e %8.1e %6.1f %6d/%-3zu %12.1f\n", name_, error, chaos, chaos / error,
                held_, errors_.size(), problems::median(widths_));
  }

 private:
  const char* name_;
  double slack_;
  int held_ = 0;
  std::vector<double> errors_;
  std::vector<double> chaos_errors_;
  std::vector<double> widths_;
};

struct KindScores {
  QuestionScores spread{"spread", 2e-4};
  QuestionScores quantile{"95% quantile", 3e-3};
  QuestionScores index{"worst total index", 3e-3};
  QuestionScores every_index{"every total index", 3e-3};
  double fit_seconds = 0;
  double question_seconds = 0;
};

void score_questions(const Json& table, KindScores& scores, bool print) {
  using Clock = std::chrono::steady_clock;
  const bquad::Matrix rows = rows_of(table);
  const auto start = Clock::now();
  const bquad::Surrogate surrogate =
      bquad::fit(rows.leftCols(rows.cols() - 1), rows.rightCols(1), measure_of(table));
  const auto fitted = Clock::now();
  const bquad::Quantity spread = surrogate.spread();
  const bquad::Quantity quantile = surrogate.quantile(0.95);
  const std::vector<bquad::Quantity> totals = surrogate.sensitivity().total;
  scores.fit_seconds += std::chrono::duration<double>(fitted - start).count();
  scores.question_seconds += std::chrono::duration<double>(Clock::now() - fitted).count();

  const Json& truth = table["answers"];
  const Json& chaos = table["chaos_answers"];
  const double sd = truth["sd"];
  const auto add = [&](QuestionScores& to, const bquad::Quantity& answer, const char* key) {
    const double right = truth[key];
    to.add(answer, right, sd, std::abs(answer.value - right),
           std::abs(chaos[key].get<double>() - right), print);
  };
  if (print) {
    std::printf("%-32s", table["name"].get<std::string>().c_str());
  }
  add(scores.spread, spread, "sd");
  add(scores.quantile, quantile, "q95");
  const std::vector<double> right = truth["total"];
  double worst = 0;
  double chaos_worst = 0;
  for (std::size_t input = 0; input < right.size(); ++input) {
    const double error = std::abs(totals[input].value - right[input]);
    const double chaos_error = std::abs(chaos["total"][input].get<double>() - right[input]);
    scores.every_index.add(totals[input], right[input], 1, error, chaos_error, false);
    worst = std::max(worst, error);
    chaos_worst = std::max(chaos_worst, chaos_error);
  }
  // The interval that is checked is the largest index's.
  const auto largest = std::max_element(right.begin(), right.end());
  scores.index.add(totals[largest - right.begin()], *largest, 1, worst, chaos_worst, print);
  if (print) {
    std::printf("  %s\n", surrogate.members().front().name.c_str());
  }
}

}  // namespace

void print_questions(const Json& all, bool each) {
  std::map<std::string, KindScores> kinds;
  for (const Json& table : all) {
    score_questions(table, kinds[table["kind"]], each);
  }
  for (const auto& [kind, scores] : kinds) {
    std::printf("\n%-20s %8s %8s %6s %10s %12s\n", kind.c_str(), "error", "chaos", "gain",
                "95% holds", "reach/error");
    scores.spread.print();
    scores.quantile.print();
    scores.index.print();
    scores.every_index.print();
    std::printf("  fits took %.1f s, and the questions %.1f s\n", scores.fit_seconds,
                scores.question_seconds);
  }
}

}  // namespace tables
