#pragma once

// The outputs of one table in one scenario: curves, and outputs that were fitted alone.

#include <bquad/analysis/curves/curve.hpp>
#include <map>
#include <memory>
#include <vector>

namespace bquad::detail {

/// A fit of several outputs, as plain data.
struct OutputFits {
  Matrix x;
  /// NaN where a value is missing.
  Matrix ys;
  /// By their columns.
  std::map<Index, FittedModel> separate{};
  std::vector<CurveFit> curves{};
  /// What the options said of the curves' values, which their components' fits do not know.
  Interval bounds{-infinity, infinity};
  /// The mean of its variance, or 0.
  double stated_noise = 0;
};

/// Throws `OverBudget` unless there is room for the few copies that a fit makes of them.
void require_memory_for_outputs(const ConstBlock& ys, std::size_t budget);

class OutputSet {
 public:
  /// In the fits' own scenario.
  explicit OutputSet(OutputFits fits);

  /// The same in another.
  OutputSet(const OutputSet& base, SharedScenario scenario);

  [[nodiscard]] const OutputFits& fits() const { return *fits_; }
  [[nodiscard]] const SharedScenario& scenario() const { return scenario_; }
  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] Index size() const { return std::ssize(*slots_); }
  [[nodiscard]] bool is_separate(Index output) const { return (*slots_)[output].curve < 0; }

  [[nodiscard]] SharedFunction function(Index output) const;

 private:
  /// An output's curve, or -1, and its place in that.
  struct Slot {
    Index curve = -1;
    Index place = 0;
  };

  std::shared_ptr<const OutputFits> fits_;
  std::shared_ptr<const std::vector<Slot>> slots_;
  SharedScenario scenario_;
  std::map<Index, SharedFunction> separate_;
  std::vector<std::shared_ptr<const Curve>> curves_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/output_set.ipp>
#endif
