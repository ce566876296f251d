#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/member.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// The moments of a value that is on the plateau, or with the given chance is as predicted.
inline Prediction masked(Prediction value, double level, const Vector& chances) {
  for (Index i = 0; i < chances.size(); ++i) {
    const double height = value.mean[i] - level;
    value.mean[i] = level + chances[i] * height;
    value.sd[i] = std::sqrt(chances[i] * (square(value.sd[i]) + (1 - chances[i]) * square(height)));
  }
  return value;
}

inline Prediction unwarped(const Member& member, const Prediction& warped, const Matrix& mapped) {
  const Hypothesis& hypothesis = member.hypothesis;
  const Unwarped result =
      hypothesis.warp.undo(warped.mean, member.process()->data(), hypothesis.map->ratios(mapped));
  return {result.values, tabulate(mapped.rows(), [&](Index i) {
            return std::abs(result.slopes[i]) * warped.sd[i];
          })};
}

BQUAD_INLINE Prediction with_larger_errors(Prediction held_out, const Vector& values,
                                           double factor) {
  for (Index i = 0; i < values.size(); ++i) {
    held_out.mean[i] = std::lerp(values[i], held_out.mean[i], factor);
    held_out.sd[i] *= factor;
  }
  return held_out;
}

BQUAD_INLINE std::shared_ptr<const Subset> random_rows(const Observations& all, Index most,
                                                       std::uint64_t seed) {
  std::vector<Index> rows = all.rows_at_most(most, seed);
  Observations data = all.rows(rows);
  return shared_new<const Subset>(Subset{std::move(rows), std::move(data)});
}

BQUAD_INLINE Auxiliary::Auxiliary(const SharedMember& model,
                                  const std::shared_ptr<const Subset>& rows)
    : member(model),
      errors([=]() -> Vector { return rows->data.y - model->mean_at(rows->data.x); }) {}

BQUAD_INLINE std::string Member::name() const {
  return process()->summary().kernel + (hypothesis.warp.logarithmic ? " of the logarithm" : "") +
         (map().is_identity() ? "" : " on " + map().name()) + (plateau ? " beside a plateau" : "") +
         (subset->data.has_gradients() ? ", with gradients" : "");
}

BQUAD_INLINE bool Member::has_lengthscales() const {
  return hypothesis.kernel() != nullptr && !plateau && !map().is_projection();
}

BQUAD_INLINE std::vector<Index> Member::process_rows() const {
  return hypothesis.plateau ? rows_off(*hypothesis.plateau, subset->data)
                            : every_row(subset->data.size());
}

BQUAD_INLINE Observations Member::warped_rows() const {
  return hypothesis.warp.apply(hypothesis.map->mapped(subset->data.rows(process_rows())),
                               *hypothesis.map);
}

BQUAD_INLINE std::shared_ptr<const Process> Member::solved(const Settings& settings) const {
  return hypothesis.prior->posterior(warped_rows(), map().measure(), solver, settings);
}

BQUAD_INLINE Unwarped Member::unmasked(const Points& x) const {
  const Matrix mapped = hypothesis.map->apply(x);
  return hypothesis.warp.undo(process()->mean_at(mapped), process()->data(),
                              hypothesis.map->ratios(mapped));
}

BQUAD_INLINE Vector Member::mean_at(const Points& x) const {
  const Vector values = unmasked(x).values;
  return plateau ? masked({values, Vector::Zero(x.rows())}, plateau->level(),
                          row_means(plateau->masks(x)))
                       .mean
                 : values;
}

BQUAD_INLINE double Member::selection_optimism() const {
  const Trend* trend = hypothesis.prior->trend();
  const double most =
      trend != nullptr ? std::sqrt(selection_factor(*trend, process()->data().count())) : 1;
  return std::clamp(tuning::realised_selection * most, 1.0, tuning::greatest_selection_optimism);
}

BQUAD_INLINE Matrix Member::variance_shares() const {
  return is_linear() && map().source().factors() && !map().reweights() &&
                 map().changes().sums.axes.empty()
             ? process()->variance_shares()
             : Matrix();
}

BQUAD_INLINE Prediction Member::predict(const Points& x, double noise_variance) const {
  const Matrix mapped = hypothesis.map->apply(x);
  Prediction warped = process()->predict(mapped);
  warped.sd *= hypothesis.optimism;
  Prediction prediction = unwarped(*this, warped, mapped);
  const Vector residual_sds =
      unwarped(
          *this,
          {warped.mean, Vector::Constant(x.rows(), std::sqrt(process()->unexplained_variance()))},
          mapped)
          .sd;
  for (Index i = 0; i < x.rows(); ++i) {
    prediction.sd[i] = std::sqrt(square(prediction.sd[i]) +
                                 std::max(square(residual_sds[i]) - noise_variance, 0.0));
  }
  return plateau ? masked(prediction, plateau->level(), row_means(plateau->masks(x))) : prediction;
}

BQUAD_INLINE Matrix Member::unmasked_draws(const Points& x, double noise_variance,
                                           const Vector& stretches, Random& random) const {
  const Matrix mapped = hypothesis.map->apply(x);
  const Vector ratios = hypothesis.map->ratios(mapped);
  const auto undo = [&](const Vector& h) {
    return hypothesis.warp.undo(h, process()->data(), ratios);
  };
  const Vector mean = process()->mean_at(mapped);
  Matrix errors = hypothesis.optimism * process()->deviations(mapped, stretches.size(), random);
  if (const double unexplained = process()->unexplained_variance(); unexplained > 0) {
    const Vector misfits = entrywise(undo(mean).slopes, [&](double slope) {
      const double noise =
          noise_variance / std::max(square(slope), std::numeric_limits<double>::min());
      return std::sqrt(std::max(unexplained - noise, 0.0));
    });
    errors += scaled_rows(random.normals(x.rows(), stretches.size()), misfits);
  }
  Matrix draws(x.rows(), 2 * stretches.size());
  for (Index draw = 0; draw < draws.cols(); ++draw) {
    const double stretch = (draw % 2 == 0 ? 1 : -1) * stretches[draw / 2];
    Vector drawn = mean;
    add_multiple(drawn.data(), stretch, column_of(errors, draw / 2), x.rows());
    set_column(draws, draw, undo(drawn).values);
  }
  return draws;
}

BQUAD_INLINE Prediction Member::held_out(const Observations& all,
                                         const std::vector<Index>& rows) const {
  const std::vector<Index> in_subset = places_among(subset->rows, all.size());
  const std::vector<Index> in_process = places_among(process_rows(), subset->data.size());
  const Matrix x = select_rows(all.x, rows);
  const Matrix mapped = hypothesis.map->apply(x);
  const Prediction own = process()->leave_one_out();
  // A row that the process has not seen is given the typical sd, since its own would cost N^2.
  Prediction warped{Vector(x.rows()), Vector::Constant(x.rows(), root_mean_square(own.sd))};
  Vector chances = plateau ? row_means(plateau->masks(x)) : Vector();
  std::vector<Index> unseen;
  for (Index i = 0; i < x.rows(); ++i) {
    const Index place = in_subset[rows[i]];
    if (plateau && place >= 0) {
      chances[i] = plateau->held_out_mask()[place];
    }
    if (place >= 0 && in_process[place] >= 0) {
      warped.mean[i] = own.mean[in_process[place]];
      warped.sd[i] = own.sd[in_process[place]];
    } else {
      unseen.push_back(i);
    }
  }
  if (!unseen.empty()) {
    for (Index i = 0; const double mean : process()->mean_at(select_rows(mapped, unseen))) {
      warped.mean[unseen[i++]] = mean;
    }
  }
  // A projection was fitted to the held-out row too.
  const Prediction prediction =
      with_larger_errors(unwarped(*this, warped, mapped), select_rows(all.y, rows),
                         map().is_projection() ? hypothesis.optimism : 1);
  return plateau ? masked(prediction, plateau->level(), chances) : prediction;
}

// An integral that the other rows leave open is as uncertain as a value is.
BQUAD_INLINE Vector Member::squared_shifts(const Vector& weights, const RowGroups& groups) const {
  const std::vector<Index> places = places_among(process_rows(), subset->data.size());
  RowGroups seen;  // by the process, which lacks the rows on a plateau
  std::vector<Index> seen_groups;
  for (Index g = 0; g < std::ssize(groups); ++g) {
    std::vector<Index> rows;
    for (const Index row : groups[g]) {
      if (places[row] >= 0) {
        rows.push_back(places[row]);
      }
    }
    if (!rows.empty()) {
      seen.push_back(std::move(rows));
      seen_groups.push_back(g);
    }
  }
  const Vector shifts = process()->held_out_shifts(weights, seen);
  Vector squares = Vector::Zero(std::ssize(groups));
  for (Index i = 0; i < shifts.size(); ++i) {
    squares[seen_groups[i]] = is_finite(shifts[i]) ? square(shifts[i]) : 1;
  }
  return squares;
}

}  // namespace bquad::detail
