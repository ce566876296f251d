#pragma once

// What the rows cannot show about categorical inputs.

#include <bquad/core/warning.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/observations.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// Throws `std::invalid_argument` unless each categorical column holds only the measure's codes.
void require_known_categories(const Points& x, const AnyMeasure& measure,
                              const std::vector<std::string>& input_names);

/// The categories that no row has. Each may differ from the rest by a constant, as large as the
/// values' own spread.
class UnseenCategories {
 public:
  UnseenCategories(const Observations& data, const AnyMeasure& measure);

  /// The sd of each such constant at each point: a column for each category.
  [[nodiscard]] Matrix sds_at(const Points& x) const;

  /// What they add to an integral over the measure, of which `probes` are typical points.
  [[nodiscard]] double variance(const AnyMeasure& measure, const Matrix& probes) const;

  [[nodiscard]] std::vector<Warning> warnings(const AnyMeasure& measure, const Matrix& probes,
                                              const std::vector<std::string>& input_names) const;

 private:
  struct Category {
    Index axis;
    double code;
    double sd;

    [[nodiscard]] double weight(const AnyMeasure& measure, const Matrix& probes) const;
  };

  std::vector<Category> unseen_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/categories.ipp>
#endif
