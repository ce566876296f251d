#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/operators/closed_forms/gaussian_line.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <cmath>
#include <numbers>
#include <vector>

namespace bquad::detail {

inline constexpr double usual_grading = 2.2;

/// Cuts that close in on `centre` geometrically, so that one rule resolves every rate.
inline void add_graded_cuts(std::vector<double>& cuts, double centre, const LineTerms& terms,
                            const PanelRule& panels, double ratio) {
  const double reach = std::min(7 / terms.rates.minCoeff(),
                                std::max(centre - panels.lower(), panels.upper() - centre));
  cuts.push_back(centre);
  // Terms narrower than the floor are too light to matter.
  double distance = std::max(0.5 / terms.rates.maxCoeff(), 1e-5 / terms.typical_rate);
  while (distance < ratio * reach) {
    cuts.push_back(centre - distance);
    cuts.push_back(centre + distance);
    distance *= ratio;
  }
}

inline void quadrature_line_means(const LocalLaw& law, const LineTerms& terms,
                                  const Vector& offsets, double ratio, Block means) {
  std::vector<double> cuts;
  for (Index row = 0; row < offsets.size(); ++row) {
    cuts.clear();
    add_graded_cuts(cuts, offsets[row], terms, law.panels(), ratio);
    std::sort(cuts.begin(), cuts.end());
    const LineRule rule = law.panels().cut_at(cuts);
    for (Index term = 0; term < terms.rates.size(); ++term) {
      const double reach = 7 / terms.rates[term];
      const Index first =
          std::lower_bound(rule.nodes.begin(), rule.nodes.end(), offsets[row] - reach) -
          rule.nodes.begin();
      const Index end =
          std::upper_bound(rule.nodes.begin(), rule.nodes.end(), offsets[row] + reach) -
          rule.nodes.begin();
      simd::Pack total(0.0);
      for (Index i = first; i < end; i += simd::width) {
        const simd::Pack lag =
            (simd::load(&rule.nodes[i], end - i) - offsets[row]) * terms.rates[term];
        total = simd::mul_add(simd::load(&rule.weights[i], end - i), simd::exp_negative(-lag * lag),
                              total);
      }
      means(row, term) = simd::sum(total);
    }
  }
}

inline void closed_term_means(const LocalLaw& law, double rate, const Vector& offsets,
                              double* means) {
  using simd::Pack;
  const double span = rate * law.scale;
  if (law.family == LocalLaw::Family::normal) {
    const double shrink = 1 / std::hypot(1.0, std::numbers::sqrt2 * span);
    simd::transform(offsets.data(), offsets.size(), means, [&](Pack offset) {
      return simd::exp_negative(-square(offset * (rate * shrink))) * shrink;
    });
  } else if (span > 0.25) {
    simd::transform(offsets.data(), offsets.size(), means, [&](Pack offset) {
      const Pack ends = simd::erf((law.scale - offset) * rate) + simd::erf(offset * rate);
      return simd::max(ends, Pack(0.0)) * (0.5 / (std::numbers::inv_sqrtpi * span));
    });
  } else {  // the two error functions would cancel, and a short Gauss rule is exact
    const LineRule& rule = gauss_legendre(6);
    simd::transform(offsets.data(), offsets.size(), means, [&](Pack offset) {
      Pack total(0.0);
      for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
        total +=
            simd::exp_negative(-square(offset * rate - span * rule.nodes[i])) * rule.weights[i];
      }
      return total;
    });
  }
}

BQUAD_INLINE Matrix closed_line_means(const LocalLaw& law, const LineTerms& terms,
                                      const Vector& offsets) {
  Matrix means(offsets.size(), terms.rates.size());
  for (Index term = 0; term < terms.rates.size(); ++term) {
    closed_term_means(law, terms.rates[term], offsets, column_of(means, term));
  }
  return means;
}

BQUAD_INLINE Vector closed_line_totals(const LocalLaw& outer, const LocalLaw& inner,
                                       const LineTerms& terms) {
  if (outer.family == LocalLaw::Family::normal) {
    LocalLaw difference;
    difference.family = LocalLaw::Family::normal;
    difference.scale = std::hypot(outer.scale, inner.scale);
    const Vector shift = Vector::Constant(1, outer.location - inner.location);
    return copy_of_row(closed_line_means(difference, terms, shift), 0);
  }
  return tabulate(terms.rates.size(), [&](Index term) {
    const double span = outer.scale * terms.rates[term];
    return span < 1e-9 ? 1
                       : std::erf(span) / (std::numbers::inv_sqrtpi * span) +
                             std::expm1(-span * span) / (span * span);
  });
}

BQUAD_INLINE double closed_line_error(const LocalLaw& /*law*/, const LineTerms& /*terms*/,
                                      const Vector& /*shares*/) {
  return closed_form_error;
}

inline Matrix graded_line_means(const LocalLaw& law, const LineTerms& terms, const Vector& offsets,
                                double ratio) {
  Matrix means(offsets.size(), terms.rates.size());
  parallel_ranges(offsets.size(), 32, 2e4, [&](Index first, Index size) {
    quadrature_line_means(law, terms, tabulate(size, [&](Index i) { return offsets[first + i]; }),
                          ratio, means.middleRows(first, size));
  });
  return means;
}

BQUAD_INLINE Matrix line_means(const LocalLaw& law, const LineTerms& terms, const Vector& offsets) {
  return law.has_closed_forms() ? closed_line_means(law, terms, offsets)
                                : graded_line_means(law, terms, offsets, usual_grading);
}

BQUAD_INLINE Vector line_totals(const LocalLaw& outer, const LocalLaw& inner,
                                const LineTerms& terms) {
  const double shift = outer.location - inner.location;
  if (outer.has_closed_forms() && outer.family == inner.family &&
      (outer.family == LocalLaw::Family::normal || (shift == 0 && outer.scale == inner.scale))) {
    return closed_line_totals(outer, inner, terms);
  }
  // The inner mean has boundary layers where the inner law starts and ends.
  std::vector<double> cuts;
  for (const double centre :
       {inner.panels().lower(), inner.quantile(0.5), inner.panels().upper()}) {
    add_graded_cuts(cuts, centre - shift, terms, outer.panels(), usual_grading);
  }
  std::sort(cuts.begin(), cuts.end());
  const LineRule rule = outer.panels().cut_at(cuts);
  const Index count = std::ssize(rule.nodes);
  const Matrix means =
      line_means(inner, terms, tabulate(count, [&](Index i) { return rule.nodes[i] + shift; }));
  return transpose_times(means, Numbers(rule.weights).values());
}

BQUAD_INLINE double line_error(const LocalLaw& law, const LineTerms& terms, const Vector& shares) {
  if (law.has_closed_forms() || law.has_atoms()) {
    return closed_form_error;
  }
  Vector probes = Numbers{1e-9, 0.02, 0.25, 0.5, 0.75, 0.98, 1 - 1e-9}.values();
  for (double& probe : probes) {
    probe = law.quantile(probe);
  }
  const Matrix usual = line_means(law, terms, probes);
  const Matrix finer = graded_line_means(law, terms, probes, 1.5);
  const Matrix difference = tabulate(usual.rows(), usual.cols(), [&](Index i, Index j) {
    return std::abs(usual(i, j) - finer(i, j));
  });
  return 10 * largest_magnitude(times(difference, shares)) + 2 * law.panels().error() +
         50 * epsilon;
}

}  // namespace bquad::detail
