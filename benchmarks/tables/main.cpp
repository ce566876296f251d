// Scores the default model on a file of tables with known integrals, as cases.py writes them.
//
//   bquad-tables FILE [each | ablations | questions [each] | outputs]

#include <bquad/ensemble/fitted_model.hpp>
#include <bquad/ensemble/members/families.hpp>
#include <chrono>
#include <cstdio>
#include <fstream>

#include "cases.hpp"
#include "problems/problem.hpp"

namespace {

using bquad::detail::Ingredients;
using tables::Json;

/// Errors are in sds of the function, and count as no less than the truth's own.
struct Score {
  double error = 0;
  double sd = 0;
  bool held = false;
  bool warned = false;
  double seconds = 0;
};

double error_of(double mean, const Json& table) {
  return std::max(std::abs(mean - table["truth"].get<double>()), table["slack"].get<double>()) /
         table["sd"].get<double>();
}

void print_fit(const Json& table, const Score& score, const bquad::detail::FittedModel& model) {
  std::printf("%-40s error %.1e  sd %.1e  %s  %.2f s", table["name"].get<std::string>().c_str(),
              score.error, score.sd, score.held ? "held" : "MISSED", score.seconds);
  for (const bquad::Warning& warning : model.integral.warnings) {
    std::printf("  %s", warning.code.c_str());
  }
  for (const bquad::MemberSummary& member : model.members) {
    const double unit = table["sd"];
    std::printf("\n    weight %.4f  error %+.3e  sd %.3e  %s", member.weight,
                (member.mean - table["truth"].get<double>()) / unit, member.sd / unit,
                member.name.c_str());
  }
  std::printf("\n");
}

Score score_table(const Json& table, const Ingredients& ingredients, bool print) {
  const bquad::Matrix rows = tables::rows_of(table);
  const auto start = std::chrono::steady_clock::now();
  const auto measure = bquad::detail::erase_measure(tables::measure_of(table));
  const bquad::detail::Settings settings({}, ingredients);
  const auto ensemble = bquad::detail::fit_ensemble(
      {rows.leftCols(rows.cols() - 1), rows.rightCols(1), measure, settings}, measure, settings);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const bquad::Estimate& estimate = ensemble->integral();
  const double reach = estimate.interval().upper - estimate.mean + table["slack"].get<double>();
  const Score score{error_of(estimate.mean, table), estimate.sd / table["sd"].get<double>(),
                    std::abs(estimate.mean - table["truth"].get<double>()) <= reach,
                    !estimate.warnings.empty(), time.count()};
  if (print) {
    print_fit(table, score, bquad::detail::fitted_model(ensemble));
  }
  return score;
}

/// The scores of several tables.
class Summary {
 public:
  void add(const Score& score, const Json& table) {
    errors_.push_back(score.error);
    log_errors_ += std::log(score.error);
    held_ += score.held ? 1 : 0;
    silent_misses_ += score.held || score.warned ? 0 : 1;
    warned_ += score.warned ? 1 : 0;
    seconds_ += score.seconds;
    if (!table["exact"].get<bool>()) {
      sd_ratios_.push_back(score.sd / score.error);
    }
    if (table.contains("chaos")) {
      const double ratio = score.error / error_of(table["chaos"], table);
      log_chaos_ratios_ += std::log(ratio);
      far_worse_ += ratio > 10 ? 1 : 0;
      chaos_seconds_ += table.value("chaos_seconds", 0.0);
    }
  }

  static void print_header() {
    std::printf("\n%-26s %8s %9s %9s %7s %7s %9s %8s\n", "", "median", "geometric", "95% holds",
                "silent", "warned", "sd/error", "seconds");
  }

  void print(const std::string& name) const {
    const auto count = static_cast<double>(errors_.size());
    std::printf("%-26s %8.1e %9.1e %5d/%-3zu %7d %7d %9.1f %8.1f", name.c_str(),
                problems::median(errors_), std::exp(log_errors_ / count), held_, errors_.size(),
                silent_misses_, warned_, sd_ratios_.empty() ? 0 : problems::median(sd_ratios_),
                seconds_);
    if (log_chaos_ratios_ != 0) {
      std::printf("   %.3f of chaos's error, 10 times worse on %d; chaos took %.1f s",
                  std::exp(log_chaos_ratios_ / count), far_worse_, chaos_seconds_);
    }
    std::printf("\n");
    std::fflush(stdout);
  }

 private:
  std::vector<double> errors_;
  std::vector<double> sd_ratios_;
  double log_errors_ = 0;
  double log_chaos_ratios_ = 0;
  double seconds_ = 0;
  double chaos_seconds_ = 0;
  int held_ = 0;
  int silent_misses_ = 0;
  int warned_ = 0;
  int far_worse_ = 0;
};

void print_by_kind(const Json& tables, bool each) {
  std::map<std::string, Summary> kinds;
  for (const Json& table : tables) {
    const Score score = score_table(table, {}, each);
    kinds[table["kind"]].add(score, table);
    if (table["exact"].get<bool>()) {
      kinds["(exact, of any kind)"].add(score, table);
    }
  }
  Summary::print_header();
  for (const auto& [kind, summary] : kinds) {
    summary.print(kind);
  }
}

void print_ablations(const Json& tables) {
  const std::vector<std::pair<std::string, bool Ingredients::*>> switches{
      {"everything", nullptr},
      {"no polynomial", &Ingredients::polynomial},
      {"no sinusoids", &Ingredients::tones},
      {"no logarithmic map", &Ingredients::logarithmic_map},
      {"no singular map", &Ingredients::singular_map},
      {"no logarithmic warp", &Ingredients::logarithmic_warp},
      {"no plateau", &Ingredients::plateau},
      {"no regimes", &Ingredients::regimes},
      {"no ridge", &Ingredients::ridge},
      {"no guard for levels", &Ingredients::level_guard},
      {"no guard for gaps", &Ingredients::gap_guard}};
  Summary::print_header();
  for (const auto& [name, ingredient] : switches) {
    Ingredients ingredients;
    if (ingredient != nullptr) {
      ingredients.*ingredient = false;
    }
    Summary summary;
    for (const Json& table : tables) {
      summary.add(score_table(table, ingredients, false), table);
    }
    summary.print(name);
  }
}

}  // namespace

int main(int count, char** arguments) try {
  const std::string mode = count > 2 ? arguments[2] : "";
  programs::require(count > 1 && (mode.empty() || mode == "each" || mode == "ablations" ||
                                  mode == "questions" || mode == "outputs"),
                    "usage: bquad-tables FILE [each | ablations | questions [each]]");
  const Json all = Json::parse(std::ifstream(arguments[1]))["cases"];
  if (mode == "ablations") {
    print_ablations(all);
  } else if (mode == "outputs") {
    tables::print_outputs(all);
  } else if (mode == "questions") {
    tables::print_questions(all, count > 3);
  } else {
    print_by_kind(all, mode == "each");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
