#pragma once

// The distribution of the inputs that a question is about: the fit's own or another, with some
// inputs held.

#include <bquad/measures/any_measure.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

namespace bquad::detail {

class Scenario;
using SharedScenario = std::shared_ptr<const Scenario>;
using SharedMeasure = std::shared_ptr<const AnyMeasure>;

/// The value of each held input, by its column.
using HeldInputs = std::map<Index, double>;

class Scenario {
 public:
  /// `other` is null for the measure of the fit.
  Scenario(SharedMeasure fitted, std::uint64_t seed, SharedMeasure other = {},
           HeldInputs held = {});

  /// These keep the inputs that are held, and check their arguments.
  [[nodiscard]] SharedScenario under(const AnyMeasure& other,
                                     const std::vector<std::string>& input_names) const;
  [[nodiscard]] SharedScenario given(Index input, double value,
                                     const std::vector<std::string>& input_names) const;

  /// The one in force.
  [[nodiscard]] const AnyMeasure& measure() const { return *measure_; }

  [[nodiscard]] const AnyMeasure& fitted_measure() const { return *fitted_; }
  [[nodiscard]] const SharedMeasure& other() const { return other_; }
  [[nodiscard]] const HeldInputs& held() const { return held_; }
  [[nodiscard]] bool is_own() const { return !other_ && held_.empty(); }

  /// `many_even_points`. All but the largest sets are kept, since many outputs ask for the same.
  [[nodiscard]] std::shared_ptr<const WeightedPoints> points(Index count, Index replicate = 0,
                                                             Index copies = 1) const;

  /// At most so many points that stand for the measure. They are the measure itself if it has no
  /// more.
  [[nodiscard]] std::shared_ptr<const WeightedPoints> points_for_law(Index count) const;

  /// A few unweighted points that follow the measure.
  [[nodiscard]] const Matrix& probes() const { return probes_(); }

 private:
  SharedMeasure fitted_;
  std::uint64_t seed_;
  SharedMeasure other_;
  HeldInputs held_;
  SharedMeasure measure_;
  Lazy<Matrix> probes_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<Index, Index, Index>, std::shared_ptr<const WeightedPoints>> sets_;
};

/// Throws `std::invalid_argument` unless there is such an input.
void require_input(std::string_view name, Index input, Index dimension);

/// Throws `Unsupported`, naming the question, unless the measure's mass is 1.
void require_probability_measure(std::string_view question, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/scenario.ipp>
#endif
