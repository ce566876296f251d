#pragma once

// Which of the survey's rows a peak is fitted to, and how far it trusts each.

#include <algorithm>
#include <bquad/active/evidence/peak.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Vector Peak::depths_of(const Survey& survey, const std::vector<Index>& rows) const {
  return tabulate(std::ssize(rows), [&](Index i) { return top_ - survey.heights[rows[i]]; });
}

BQUAD_INLINE Vector Peak::noise_scales(const Vector& depths) const {
  return entrywise(depths, [&](double depth) {
    return square(std::max(depth, 0.0) / static_cast<double>(dimension() + 4));
  });
}

/// At most `count` of the rows, spread as widely as they can be, starting with the first.
inline std::vector<Index> spread_rows(const Matrix& local, const std::vector<Index>& rows,
                                      const Vector& worths, Index count) {
  const Matrix points = select_rows(local, rows);
  Vector clearance = Vector::Constant(points.rows(), infinity);
  std::vector<Index> chosen;
  Index next = 0;
  do {
    chosen.push_back(rows[next]);
    clearance = lesser_of(clearance, squared_distances(points, copy_of_row(points, next)));
  } while (products_of(clearance, worths).maxCoeff(&next) > 0 && std::ssize(chosen) < count);
  return chosen;
}

BQUAD_INLINE std::vector<Index> Peak::rows_to_fit(const Survey& survey, const Matrix& local) {
  const Vector advantages = advantage(survey.points);
  const Vector covered = cover(survey.points);
  std::vector<Index> own = survey.rows_above(-infinity);
  std::erase_if(own, [&](Index row) { return advantages[row] < 0; });
  if (own.empty()) {
    return {};
  }
  std::vector<Index> held = own;
  std::erase_if(held, [&](Index row) { return covered[row] <= 0 && survey.heights[row] > top_; });
  held = held.empty() ? own : held;
  top_row_ = held[place_of_greatest(select_rows(survey.heights, held))];
  top_ = survey.heights[top_row_];
  const Vector depths =
      entrywise(survey.heights, [&](double height) { return std::max(top_ - height, 0.0); });
  const Vector radii2 = squared_lengths(local);
  // A high row is near however far it lies, as in a heavy tail or along a curved valley. But one
  // that is beyond the mass and far above its slope may be on another peak.
  const double reach2 = square(normal_reach(dimension()));
  const Vector remoteness = tabulate(survey.size(), [&](Index row) {
    return std::clamp(radii2[row], depths[row] / 2, 2 * depths[row] + reach2 / 3);
  });
  const Index fewest = 3 * quadratic_terms(dimension()) / 2 + 4;
  double deepest = reach2;
  std::vector<Index> rows;
  for (const Index row : ascending_order(remoteness)) {
    const double depth = depths[row];
    const double from_mass = square(normal_reach(dimension()) - covered[row]);
    const bool is_usable = is_finite(depth) && (advantages[row] >= 0 || radii2[row] < reach2 / 2) &&
                           (from_mass < 1.5 * reach2 || depth > std::min(from_mass / 8, reach2));
    // Deep rows would only blunt the model, unless they are among its mass or there are few others.
    if (is_usable &&
        (remoteness[row] < 3 * reach2 || (covered[row] > 0 && depth < evidence::cliff * reach2) ||
         (std::ssize(rows) < fewest && depth < evidence::cliff * deepest))) {
      rows.push_back(row);
      deepest = std::max(deepest, depth);
    }
  }
  // This drops the copies in a chain too.
  const Vector worths = entrywise(noise_scales(depths_of(survey, rows)),
                                  [](double scale) { return 1 / square(1 + scale); });
  return rows.empty() ? rows : spread_rows(local, rows, worths, evidence::most_peak_rows);
}

BQUAD_INLINE void Peak::heed_deep_rows(const Survey& survey) {
  const Matrix points = select_rows(survey.points, rows_);
  const Vector priors = survey.prior->log_densities(points);
  const Vector modelled = log_likelihoods(points, Outlook::open) + priors;
  const Vector found = depths_of(survey, rows_);
  const auto bulk = static_cast<double>(dimension() + 4);
  const double least_scale =
      evidence::censored_sd / std::sqrt(surface_.process().noise_variance(1) -
                                        surface_.process().noise_variance() + square(epsilon));
  Vector values = select_rows(survey.log_likelihoods, rows_);
  Vector scales = noise_scales(found);
  Index belied = 0;
  bool has_censored = false;
  for (Index i = 0; i < found.size(); ++i) {
    const double expected = top_ - modelled[i];
    belied += expected < bulk && found[i] > expected + 6 + 3 * std::min(noise(), 1.0) ? 1 : 0;
    // A deep row is so doubted that the surface may put mass on it. It then stands in as less deep.
    if (expected < 1.5 * bulk && found[i] > evidence::censored_depth * bulk) {
      values[i] = top_ - evidence::censored_depth * bulk - priors[i];
      scales[i] = std::max(square(evidence::censored_depth), least_scale);
      has_censored = true;
    }
  }
  is_smeared_ = belied > 2 + found.size() / 20;
  if (has_censored) {
    surface_.condition(points, values, scales);
  }
}

BQUAD_INLINE void Peak::find_edge(const Survey& survey, const Matrix& local) {
  edge_ = {select_rows(local, rows_), Matrix(0, dimension())};
  const double reach2 = square(normal_reach(dimension()));
  const Vector advantages = advantage(survey.points);
  const std::vector<Index> low = rows_where(survey.size(), [&](Index row) {
    return survey.heights[row] < top_ - 2 * reach2 && advantages[row] >= 0;
  });
  if (low.empty()) {
    return;
  }
  // A low row shows an edge only if the process expects much more of it.
  const Matrix points = select_rows(survey.points, low);
  const Vector expected = log_likelihoods(points, Outlook::wary);
  const Vector priors = survey.prior->log_densities(points);
  edge_.outside = select_rows(select_rows(local, low), rows_where(points.rows(), [&](Index i) {
                                const double found = survey.log_likelihoods[low[i]];
                                return expected[i] > found + (found == survey.floor ? 1 : reach2) &&
                                       expected[i] + priors[i] > top_ - reach2;
                              }));
}

BQUAD_INLINE bool Peak::is_seen_from_one_side(const Survey& survey) const {
  // Gilbert's algorithm closes on the point of the hull that is nearest the centre.
  const Matrix rows =
      Frame{centre_, found_.frame.factor}.to_local(select_rows(survey.points, rows_));
  Vector nearest = centroid_of(rows);
  for (int step = 0; step < evidence::hull_steps && nearest.norm() > evidence::hull_margin;
       ++step) {
    Index row = 0;
    if (Vector(times(rows, nearest)).minCoeff(&row) > evidence::hull_margin * nearest.norm()) {
      return true;
    }
    const Vector way = copy_of_row(rows, row) - nearest;
    nearest += std::min(-nearest.dot(way) / (way.squaredNorm() + epsilon), 1.0) * way;
  }
  return false;
}

}  // namespace bquad::detail
