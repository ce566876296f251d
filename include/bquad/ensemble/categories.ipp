#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/categories.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE void require_known_categories(const Points& x, const AnyMeasure& measure,
                                           const std::vector<std::string>& input_names) {
  for (const Index axis : measure.categorical_axes()) {
    const double last = local_law(*measure.marginal(axis)).atoms.nodes.back();
    for (Index row = 0; row < x.rows(); ++row) {
      if (const double code = x(row, axis); code != std::clamp(std::round(code), 0.0, last)) {
        fail("row ", row, " of x has the category ", code, " for ", input_name(axis, input_names),
             ", but the measure has only the codes 0 to ", last,
             "; give it a weight, which may be 0");
      }
    }
  }
}

BQUAD_INLINE UnseenCategories::UnseenCategories(const Observations& data,
                                                const AnyMeasure& measure) {
  constexpr double tail = 0.025;
  for (const Index axis : measure.categorical_axes()) {
    std::vector<bool> seen(local_law(*measure.marginal(axis)).atoms.nodes.size());
    for (const double code : data.x.col(axis)) {
      seen[static_cast<std::size_t>(code)] = true;
    }
    // A few categories say little of how far another may be, so Student's t widens the guess.
    const auto freedom =
        static_cast<double>(std::max<Index>(std::count(seen.begin(), seen.end(), true) - 1, 1));
    const double sd =
        column_spreads(data.y)[0] * student_quantile(tail, freedom) / normal_quantile(tail);
    for (std::size_t code = 0; code < seen.size(); ++code) {
      if (!seen[code]) {
        unseen_.push_back({axis, static_cast<double>(code), sd});
      }
    }
  }
}

BQUAD_INLINE Matrix UnseenCategories::sds_at(const Points& x) const {
  return tabulate(x.rows(), std::ssize(unseen_), [&](Index row, Index i) {
    return x(row, unseen_[i].axis) == unseen_[i].code ? unseen_[i].sd : 0;
  });
}

BQUAD_INLINE double UnseenCategories::variance(const AnyMeasure& measure,
                                               const Matrix& probes) const {
  double total = 0;
  for (const Category& category : unseen_) {
    total += square(category.sd * category.weight(measure, probes));
  }
  return total;
}

BQUAD_INLINE std::vector<Warning> UnseenCategories::warnings(
    const AnyMeasure& measure, const Matrix& probes,
    const std::vector<std::string>& input_names) const {
  std::vector<Warning> found;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    double weight = 0;
    Index count = 0;
    for (const Category& category : unseen_) {
      const double own = category.axis == axis ? category.weight(measure, probes) : 0;
      weight += own;
      count += own > 0 ? 1 : 0;
    }
    if (count > 0) {
      found.push_back(
          {"unseen_category",
           text("No row has ", count == 1 ? "one" : text(count), " of the categories of ",
                input_name(axis, input_names), ", with ", roughly(100 * weight),
                "% of the weight. The function there is a guess, and the interval was widened. Add "
                "rows of each.")});
    }
  }
  return found;
}

BQUAD_INLINE double UnseenCategories::Category::weight(const AnyMeasure& measure,
                                                       const Matrix& probes) const {
  const Marginal* law = measure.marginal(axis);
  if (law != nullptr && local_law(*law).has_atoms()) {
    return law->density(code);
  }
  const Index hits =
      count_where(probes.rows(), [&](Index row) { return probes(row, axis) == code; });
  return static_cast<double>(hits) / static_cast<double>(probes.rows());
}

}  // namespace bquad::detail
