#pragma once

#include <algorithm>
#include <bquad/active/evidence/leads.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <set>

namespace bquad::detail {

inline bool is_on_known_mass(const ModelledPosterior& posterior, const Vector& point) {
  return std::ranges::any_of(posterior.peaks(),
                             [&](const Peak& peak) { return peak.covers(point, 0); });
}

/// The way from a row to the nearest that is higher.
struct WayUp {
  WayUp(const Survey& survey, Index row) {
    const Vector rises = shifted(survey.heights, -survey.heights[row]);
    Vector distances = squared_distances(survey.points, survey.point(row));
    distances =
        tabulate(rises.size(), [&](Index i) { return rises[i] > 0 ? distances[i] : infinity; });
    Index other = 0;
    length = std::sqrt(distances.minCoeff(&other));
    middle = 0.5 * Vector(survey.point(row) + survey.point(other));
    for (Index i = 0; const double distance : squared_distances(survey.points, middle)) {
      dip = distance < square(length / 3) ? std::max(dip, -rises[i]) : dip;
      ++i;
    }
  }

  [[nodiscard]] bool crosses_valley() const {
    return is_finite(length) && length > evidence::same_slope && dip > evidence::valley_depth;
  }

  double length = infinity;
  Vector middle;
  double dip = 0;  // the depth of the lowest row about the middle, if there is one
};

BQUAD_INLINE std::vector<Lead> find_leads(const ModelledPosterior& posterior,
                                          const Survey& survey) {
  // On a Gaussian's slope, the depth is half the squared radius. Rows that fall more slowly than
  // that are the likeliest to be on another peak.
  Vector falls = Vector::Constant(survey.size(), -infinity);
  Vector from_peaks = Vector::Constant(survey.size(), infinity);
  std::vector<Index> odd = survey.rows_above(-infinity);
  for (const Peak& peak : posterior.peaks()) {
    const Claim& claim = peak.found();
    const Matrix local =
        Chart{claim.frame, peak.surface().chart().flat_axes}.to_local(survey.points);
    const Vector fall =
        quotients_of(shifted(-survey.heights, claim.log_mass - claim.frame.log_volume()),
                     squared_lengths(local));
    const Vector cover = peak.cover(survey.points);
    std::erase_if(odd, [&](Index row) {
      return std::abs(fall[row] - 0.5) <= evidence::fall_tolerance || cover[row] > 0;
    });
    falls = greater_of(falls, fall);
    from_peaks = lesser_of(from_peaks, squared_distances(survey.points, claim.frame.mean));
  }
  sort_by(odd, [&](Index row) { return falls[row]; });
  std::vector<Lead> leads;
  for (const Index row : odd) {
    if (leads.size() == evidence::most_leads) {
      break;
    }
    // A higher row close by would lead the same way, and a crowd shows a top that has been climbed.
    const Vector apart = squared_distances(survey.points, survey.point(row));
    const double crowded = std::min(from_peaks[row] / 16, square(0.2));
    const auto outranks = [&](Index other) {
      return survey.heights[other] > survey.heights[row] && apart[other] < from_peaks[row] / 4;
    };
    if (std::ranges::any_of(odd, outranks) || count_where(apart.size(), [&](Index other) {
                                                return apart[other] < crowded;
                                              }) > 2 * survey.dimension() + 2) {
      continue;
    }
    const WayUp way(survey, row);
    const bool is_high = falls[row] < 0.5;
    if (way.length > evidence::probed_gap) {
      leads.push_back({row, is_high, std::nullopt});
    } else if (square(way.length) > 0.3 * from_peaks[row] &&
               (way.dip > 0 || way.length > evidence::same_slope)) {
      leads.push_back({row, is_high, way.dip > 0 ? std::nullopt : std::optional(way.middle)});
    }
  }
  return leads;
}

BQUAD_INLINE bool may_be_top(const ModelledPosterior& posterior, const Survey& survey, Index row) {
  if (survey.heights[row] <= posterior.least_top(survey)) {
    return false;
  }
  const WayUp way(survey, row);
  return way.crosses_valley() ||
         (way.length > evidence::same_slope && !is_on_known_mass(posterior, survey.point(row)));
}

/// The top of one hump of the posterior. A peak's surface can span several.
struct Hump {
  Index row;
  double log_mass;
  double variance;  // of its peak, over all axes
};

/// Those of the peaks that hold a twentieth of an even share, the highest first.
inline std::vector<Hump> find_humps(const ModelledPosterior& posterior, const Survey& survey) {
  std::vector<Hump> humps;
  const auto peaks = static_cast<double>(posterior.peaks().size());
  for (const Peak& peak : posterior.peaks()) {
    const double mass = posterior.likely_mass(peak);
    if (mass < posterior.log_mass(survey) - std::log(20 * peaks)) {
      continue;
    }
    std::vector<Index> tops{peak.top_row()};
    const Vector advantages = peak.advantage(survey.points);
    std::ranges::copy_if(peak.rows(), std::back_inserter(tops), [&](Index row) {
      const double depth = peak.top() - survey.heights[row];
      if (advantages[row] < 0 || depth <= 0 || depth >= 3 || peak.noise() > evidence::much_noise) {
        return false;
      }
      const WayUp way(survey, row);
      return way.crosses_valley() &&
             peak.heights(survey, transposed(way.middle))[0] < survey.heights[row] - 2;
    });
    for (const Index row : tops) {
      humps.push_back({row, mass - std::log(static_cast<double>(tops.size())),
                       peak.found().frame.total_variance()});
    }
  }
  return humps;
}

/// start + to - from, in the prior's own scale where it is uniform.
inline Vector translated(const Survey& survey, Index start, Index from, Index to) {
  Vector point = survey.point(start) + Vector(survey.point(to) - survey.point(from));
  for (const Index axis : survey.flat_axes) {
    const auto level_of = [&](Index row) { return normal_cdf(survey.points(row, axis)); };
    const double level = level_of(start) + level_of(to) - level_of(from);
    // A top on a bound may be guessed a little beyond it.
    const double inside = std::clamp(std::min(std::abs(level), 2 - level), 1e-4, 1 - 1e-4);
    point[axis] = std::abs(inside - level) < 0.05 ? normal_quantile(inside) : infinity;
  }
  return point;
}

BQUAD_INLINE Matrix guessed_points(const ModelledPosterior& posterior, const Survey& survey,
                                   const Matrix& pending) {
  const std::vector<Hump> humps = find_humps(posterior, survey);
  const Matrix taken = stack_rows(survey.points, pending);
  Matrix points(0, survey.dimension());
  if (humps.empty() || survey.prior->atoms()) {
    return points;
  }
  const auto guess = [&](const Vector& wanted, double clearance) {
    if (largest_magnitude(wanted) < 4) {
      const Matrix point = survey.prior->snapped(transposed(wanted));
      if (is_finite(survey.prior->log_weights(point)[0]) &&
          nearest_distances(point, stack_rows(taken, points))[0] > square(clearance)) {
        points = stack_rows(points, point);
      }
    }
  };
  for (std::size_t from = 0; from < humps.size() && points.rows() == 0; ++from) {
    for (std::size_t to = 0; to < humps.size(); ++to) {
      for (std::size_t start = 0; start <= to; ++start) {
        guess(translated(survey, humps[start].row, humps[from].row, humps[to].row), 0.2);
      }
    }
  }
  const double deep =
      survey.heights.maxCoeff() - evidence::scanned_depth * static_cast<double>(survey.dimension());
  const bool scans = survey.size() - std::ssize(survey.rows_above(deep)) >= survey.dimension();
  for (Index axis = 0; scans && axis < survey.dimension(); ++axis) {
    for (int step = -3; step <= 3; ++step) {
      const auto through = [&](const Hump& hump) {
        Vector point = survey.point(hump.row);
        point[axis] = evidence::scan_spacing * step;
        return point;
      };
      // A scan through another hump will do, or through an earlier top of this one.
      const Matrix level =
          select_rows(taken, rows_where(taken.rows(), [&](Index row) {
                        return std::abs(taken(row, axis) - evidence::scan_spacing * step) < 1e-3;
                      }));
      if (!is_on_known_mass(posterior, through(humps[0])) &&
          std::ranges::none_of(humps, [&](const Hump& hump) {
            return nearest_distances(transposed(through(hump)), level)[0] <
                   std::max(4 * hump.variance, square(evidence::same_slope));
          })) {
        guess(through(humps[0]), 0.1);
      }
    }
  }
  return points;
}

BQUAD_INLINE bool has_too_many_humps(const ModelledPosterior& posterior, const Survey& survey) {
  return survey.size() < evidence::rows_for_hump * std::ssize(find_humps(posterior, survey)) *
                             (survey.dimension() + 2);
}

BQUAD_INLINE double unfound_mass(const ModelledPosterior& posterior, const Survey& survey) {
  const std::vector<Hump> humps = find_humps(posterior, survey);
  if (humps.size() < 2) {
    return 0;
  }
  Matrix tops(std::ssize(humps), survey.dimension());
  Vector masses(tops.rows());
  for (Index i = 0; i < masses.size(); ++i) {
    set_row(tops, i, survey.point(humps[i].row));
    masses[i] = humps[i].log_mass;
  }
  // The rows that lie on no hump measure the effort of seeking.
  std::set<Index> found;
  double effort = 1;
  double at_last_find = 1;
  for (Index row = 0; row < survey.size(); ++row) {
    const Index hump = place_of_greatest(-squared_distances(tops, survey.point(row)));
    if (survey.heights[humps[hump].row] - survey.heights[row] >
        static_cast<double>(survey.dimension() + 6)) {
      ++effort;
    } else if (found.insert(hump).second) {
      at_last_find = effort;
    }
  }
  // If humps still came at the same rate, this is the chance that all would have come so soon.
  const auto others = static_cast<double>(humps.size() - 1);
  const double chance = std::pow(at_last_find / effort, others);
  return std::sqrt(chance) * std::log1p((1 - shares_of(masses).maxCoeff()) / others);
}

}  // namespace bquad::detail
