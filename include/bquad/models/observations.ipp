#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/stacked_points.hpp>
#include <bquad/models/observations.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE double Observations::degrees_of_freedom() const {
  return static_cast<double>(has_mean ? size() - 1 : size());
}

BQUAD_INLINE Observations Observations::rows(const std::vector<Index>& chosen) const {
  const auto select = [&](const Vector& values) {
    return values.size() > 0 ? Vector(select_rows(values, chosen)) : values;
  };
  return {select_rows(x, chosen),
          select(y),
          select(noise),
          has_mean,
          offset,
          scale,
          select(uncentred),
          has_gradients() ? select_rows(gradients, chosen) : Matrix(),
          0,
          select(covariate)};
}

BQUAD_INLINE Index Observations::count() const {
  return size() + std::count_if(gradients.data(), gradients.data() + gradients.size(), is_finite);
}

BQUAD_INLINE Vector Observations::ones() const {
  return tabulate(size(), [&](Index i) { return i < size() - slopes ? 1.0 : 0.0; });
}

BQUAD_INLINE Observations Observations::at_most(Index count, std::uint64_t seed) const {
  return size() <= count ? *this : rows(rows_at_most(count, seed));
}

BQUAD_INLINE std::vector<Index> Observations::rows_at_most(Index count, std::uint64_t seed) const {
  if (size() <= count) {
    return every_row(size());
  }
  std::vector<Index> chosen = random_subset(size(), count, seed);
  if (std::all_of(chosen.begin(), chosen.end(),
                  [&](Index row) { return y[row] == y[chosen[0]]; })) {
    const auto is_nearer = [level = y[chosen[0]]](double a, double b) {
      return std::abs(a - level) < std::abs(b - level);
    };
    chosen.back() = std::max_element(y.data(), y.data() + size(), is_nearer) - y.data();
  }
  return chosen;
}

BQUAD_INLINE Index Observations::rows_within(Index most) const {
  return std::min(size(), std::max(most / 2, most - (count() - size())));
}

BQUAD_INLINE Observations Observations::thinned(Index most, std::uint64_t seed) const {
  Observations data = at_most(rows_within(most), seed);
  if (data.count() <= most) {
    return data;
  }
  const Matrix all = data.gradients;
  std::vector<Index> known = every_row(all.rows());
  std::erase_if(known, [&](Index row) {
    const Vector slopes_here = copy_of_row(all, row);
    return std::none_of(slopes_here.data(), slopes_here.data() + all.cols(), is_finite);
  });
  Index room = most - data.size();
  const double share = static_cast<double>(room) / static_cast<double>(data.count() - data.size());
  const auto kept = static_cast<Index>(std::ceil(share * static_cast<double>(known.size())));
  data.gradients.setConstant(infinity);
  for (const Index place : random_subset(std::ssize(known), kept, seed)) {
    for (Index axis = 0; axis < all.cols() && room > 0; ++axis) {
      data.gradients(known[place], axis) = all(known[place], axis);
      room -= is_finite(all(known[place], axis)) ? 1 : 0;
    }
  }
  return data;
}

BQUAD_INLINE Vector slope_steps(const Observations& data) {
  Vector steps = column_spreads(data.x);
  for (Index axis = 0; axis < steps.size(); ++axis) {
    if (steps[axis] == 0) {  // only the slopes give this input a scale
      Vector column = copy_of_column(data.gradients, axis);
      transform_entries(column, [](double slope) { return is_finite(slope) ? slope : 0; });
      const double steepest = largest_magnitude(column);
      steps[axis] = is_normal(steepest) ? 1 / steepest : 1;
    }
  }
  return steps;
}

BQUAD_INLINE Observations stacked(const Observations& data, double reach) {
  if (!data.has_gradients()) {
    return data;
  }
  const Index dimension = data.x.cols();
  std::vector<Index> rows = every_row(data.size());
  std::vector<Index> axes;
  for (Index row = 0; row < data.size(); ++row) {
    for (Index axis = 0; axis < dimension; ++axis) {
      if (is_finite(data.gradients(row, axis))) {
        rows.push_back(row);
        axes.push_back(axis);
      }
    }
  }
  Observations all = data;
  all.gradients = Matrix();
  all = all.rows(rows);
  all.x = as_values(all.x);
  all.slopes = std::ssize(axes);
  const Vector steps = reach * slope_steps(data);
  for (Index place = data.size(); const Index axis : axes) {
    all.x(place, dimension) = static_cast<double>(axis);
    all.x(place, dimension + 1) = steps[axis];
    all.y[place] = steps[axis] * data.gradients(rows[place], axis);
    ++place;
  }
  if (data.noise_given()) {  // so that least squares gives them full weight
    std::fill_n(all.noise.data() + data.size(), all.slopes, data.noise.minCoeff());
  }
  return all;
}

BQUAD_INLINE void require_observations(const Points& x, const ConstBlock& y, Index dimension) {
  require(y.cols() == 1, "y has ", y.cols(),
          " columns, but must have 1; integrate_each takes several");
  require(x.rows() == y.rows(), "x has ", x.rows(), " rows and y has ", y.rows(),
          " values, but each row needs one value");
  require(y.rows() > 0, "x and y are empty, but must hold at least one point");
  require_points("x", x, dimension);
  require_all_finite("y", y);
}

BQUAD_INLINE Observations checked_observations(const Points& x, const ConstBlock& y,
                                               const Numbers& noise_variance, Index dimension) {
  require_observations(x, y, dimension);
  Observations data{x, copy_of_column(y, 0), {}};
  if (noise_variance.given()) {
    data.noise =
        broadcast("noise_variance",
                  require_each("noise_variance", noise_variance, require_non_negative), y.rows());
  }
  return data;
}

BQUAD_INLINE Observations standardised_observations(const Points& x, const ConstBlock& y,
                                                    const FitOptions& options, Index dimension) {
  Observations data = checked_observations(x, y, options.noise_variance, dimension);
  require(data.size() > 1, "x has 1 row, but a fit needs at least 2 points");
  if (options.learn_mean_and_amplitude) {
    data.has_mean = true;
    data.offset = data.y.minCoeff() / 2 + data.y.maxCoeff() / 2;
    transform_entries(data.y, [&](double value) { return value - data.offset; });
    const double noise_sd = data.noise_given() ? std::sqrt(data.noise.minCoeff()) : 0;
    const double spread = std::max(column_spreads(data.y)[0], noise_sd);
    data.scale = spread > 0 ? spread : 1;
    data.y /= data.scale;
    data.uncentred = copy_of_column(y, 0) / data.scale;
    transform_entries(
        data.noise, [&](double noise) { return std::min(noise / data.scale / data.scale, 1e200); });
  }
  return data;
}

BQUAD_INLINE std::vector<Index> first_occurrences(const Matrix& x) {
  const auto compare = [&](Index a, Index b) {
    for (Index axis = 0; axis < x.cols(); ++axis) {
      if (x(a, axis) != x(b, axis)) {
        return x(a, axis) < x(b, axis) ? -1 : 1;
      }
    }
    return 0;
  };
  std::vector<Index> order = every_row(x.rows());
  std::sort(order.begin(), order.end(), [&](Index a, Index b) {
    const int sign = compare(a, b);
    return sign != 0 ? sign < 0 : a < b;
  });
  std::vector<Index> first(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    first[order[i]] =
        i > 0 && compare(order[i], order[i - 1]) == 0 ? first[order[i - 1]] : order[i];
  }
  return first;
}

BQUAD_INLINE std::vector<Index> drop_copies(Observations& data) {
  const std::vector<Index> first = first_occurrences(data.x);
  bool exact = !data.noise_given() || largest_magnitude(data.noise) == 0;
  for (Index row = 0; row < data.size(); ++row) {
    exact = exact && data.y[row] == data.y[first[row]];
  }
  std::vector<Index> kept;
  std::vector<Index> places(data.size());
  for (Index row = 0; row < data.size(); ++row) {
    const bool keep = !exact || first[row] == row;
    places[row] = keep ? std::ssize(kept) : places[first[row]];
    if (keep) {
      kept.push_back(row);
    }
  }
  require(kept.size() > 1,
          "every row is the same point with the same value, but a fit needs at least 2 points");
  data = data.rows(kept);
  return places;
}

}  // namespace bquad::detail
