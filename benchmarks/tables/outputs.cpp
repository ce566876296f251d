// Scores the answers about a simulator's output, beside the plain sample and a peer's predictions.

#include <algorithm>
#include <array>
#include <bquad/fit.hpp>
#include <bquad/measures/samples.hpp>
#include <cmath>
#include <cstdio>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "cases.hpp"

namespace tables {
namespace {

using bquad::Index;
using bquad::Matrix;
using bquad::Vector;

/// The answers to one question. An error counts as no less than the slack, which intervals get too.
struct OutputScores {
  int held = 0;
  double log_gain = 0;
  double log_reach = 0;

  void add(double value, const bquad::Interval& interval, double plain, double truth,
           double slack) {
    const double error = std::max(std::abs(value - truth), slack);
    held += interval.lower - slack <= truth && truth <= interval.upper + slack ? 1 : 0;
    log_gain += std::log(error / std::max(std::abs(plain - truth), slack));
    log_reach += std::log(std::max((interval.upper - interval.lower) / 2, slack) / error);
  }
};

/// Sums over designs, in sds of the output.
struct PredictionScores {
  double covered = 0;
  double error = 0;
  double crps = 0;

  /// The CRPS is that of a normal law with the prediction's mean and sd.
  void add(const bquad::Prediction& prediction, const Vector& y, double sd) {
    const auto count = static_cast<double>(y.size());
    double squares = 0;
    for (Index row = 0; row < y.size(); ++row) {
      const double miss = y[row] - prediction.mean[row];
      const double own = std::max(prediction.sd[row], 1e-12 * sd);
      const double z = miss / own / std::numbers::sqrt2;
      crps += (miss * std::erf(z) +
               own * std::numbers::inv_sqrtpi * (std::numbers::sqrt2 * std::exp(-z * z) - 1)) /
              (sd * count);
      covered += prediction.lower[row] <= y[row] && y[row] <= prediction.upper[row] ? 1 / count : 0;
      squares += miss * miss;
    }
    error += std::sqrt(squares / count) / sd;
  }
};

struct GroupScores {
  int designs = 0;
  std::array<OutputScores, 4> answers{};
  PredictionScores ours{};
  PredictionScores peer{};

  void print(const std::string& name) const {
    std::printf("%-16s %3d", name.c_str(), designs);
    for (const OutputScores& each : answers) {
      std::printf(" | %3d %4.2f %4.1f", each.held, std::exp(each.log_gain / designs),
                  std::exp(each.log_reach / designs));
    }
    for (const PredictionScores& each : {ours, peer}) {
      std::printf(" | %4.2f %5.3f %5.3f", each.covered / designs, each.error / designs,
                  each.crps / designs);
    }
    std::printf("\n");
  }
};

bquad::Prediction peer_prediction(const Json& peer) {
  const Matrix both = matrix_of({peer["mean"], peer["sd"]}).transpose();
  const Vector reach = 1.959964 * both.col(1);
  return {both.col(0), both.col(1), both.col(0) - reach, both.col(0) + reach};
}

void score_design(const Json& simulator, std::size_t design, const bquad::Surrogate& surrogate,
                  const std::vector<GroupScores*>& groups) {
  const double sd = simulator["sd"];
  const double threshold = simulator["threshold"];
  Vector y = surrogate.y();
  std::sort(y.begin(), y.end());
  const auto rows = static_cast<double>(y.size());
  const double place = 0.95 * (rows - 1);
  const auto below = static_cast<Index>(place);
  const std::array plain{std::sqrt((y.array() - y.mean()).square().sum() / (rows - 1)),
                         std::lerp(y[below], y[below + 1], place - std::floor(place)),
                         static_cast<double>((y.array() > threshold).count()) / rows};
  const std::array answers{surrogate.spread(), surrogate.quantile(0.95),
                           surrogate.probability_above(threshold)};
  const std::array<double, 3> truths{sd, simulator["q95"], simulator["above"]};
  const std::array slacks{0.003 * sd, 0.02 * sd, 0.002};
  const bquad::Estimate mean = surrogate.integral();
  const Matrix test = matrix_of(simulator["test"]);
  const bquad::Prediction prediction = surrogate.predict(test.leftCols(test.cols() - 1));
  for (GroupScores* group : groups) {
    ++group->designs;
    group->answers[0].add(mean.mean, mean.interval(), y.mean(), simulator["mean"],
                          std::max(3 * simulator["mean_error"].get<double>(), 1e-4 * sd));
    for (std::size_t i = 0; i < answers.size(); ++i) {
      group->answers[i + 1].add(answers[i].value, answers[i].interval(), plain[i], truths[i],
                                slacks[i]);
    }
    group->ours.add(prediction, test.rightCols(1), sd);
    if (simulator.contains("peer")) {
      group->peer.add(peer_prediction(simulator["peer"][design]), test.rightCols(1), sd);
    }
  }
}

}  // namespace

void print_outputs(const Json& all) {
  std::map<std::string, GroupScores> simulators;
  std::map<std::string, GroupScores> kinds;
  GroupScores total;
  for (const Json& simulator : all) {
    for (std::size_t design = 0; design < simulator["designs"].size(); ++design) {
      const Matrix rows = matrix_of(simulator["designs"][design]);
      const auto fit = [&](const auto& measure) {
        return bquad::fit(rows.leftCols(rows.cols() - 1), rows.rightCols(1), measure);
      };
      score_design(simulator, design,
                   simulator.contains("samples")
                       ? fit(bquad::Samples(matrix_of(simulator["samples"])))
                       : fit(measure_of(simulator)),
                   {&simulators[simulator["name"]], &kinds[simulator["kind"]], &total});
    }
  }
  std::printf(
      "Each answer has the intervals that hold, its error over the plain sample's, and its reach "
      "over its error.\nPredictions have their coverage, and their error and CRPS in sds.\n"
      "%-16s %3s | %-13s | %-13s | %-13s | %-13s | %-16s | %s\n",
      "", "n", "mean", "spread", "95% quantile", "tail", "predictions", "scikit-learn's");
  for (const auto* groups : {&simulators, &kinds}) {
    for (const auto& [name, scores] : *groups) {
      scores.print(name);
    }
    std::printf("\n");
  }
  total.print("all");
}

}  // namespace tables
