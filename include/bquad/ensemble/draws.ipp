#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/draws.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <map>

namespace bquad::detail {

BQUAD_INLINE FunctionDraws::FunctionDraws(const Ensemble& ensemble) : ensemble_(ensemble) {
  const Observations& data = ensemble.table().data;
  mean_ = (ensemble.integral().mean - data.offset) / data.scale;
  sd_ = ensemble.fitted_sd();
  const Matrix probes = typical_points(ensemble.measure(), coverage_probes);
  centre_ = centroid_of(probes);
  spreads_ = axis_spreads(probes, data.x);

  const Observations rows = data.at_most(tuning::exact_rows, ensemble.settings().fit.seed);
  if (const std::optional<double> level = plateau_level(rows);
      level && (*level == data.y.minCoeff() || *level == data.y.maxCoeff())) {
    plateau_ = shared_new<const Plateau>(*level, rows, ensemble.settings().fit.seed);
    (*level == data.y.minCoeff() ? range_.lower : range_.upper) = *level;
  }

  const Average& average = ensemble.average();
  averaged_ = std::max<Index>(
      count_where(average.size(),
                  [&](Index i) { return average.weights()[i] >= tuning::least_averaged_weight; }),
      1);
  const Vector dissent = average.dissent_weights();
  std::vector<double> copies;
  for (Index place = 0; place < average.size(); ++place) {
    if (place == 0 || dissent[place] >= tuning::least_drawn_weight) {
      const double count =
          std::max(std::round(tuning::draw_batches * average.weights()[place]), 1.0);
      members_.insert(members_.end(), static_cast<std::size_t>(count), place);
      copies.resize(members_.size(), count);
    }
  }
  const auto shared_out = [&](const Vector& shares) -> Vector {
    const Vector each =
        tabulate(batches(), [&](Index i) { return shares[members_[i]] / copies[i]; });
    return each / each.sum();
  };
  weights_ = shared_out(average.weights());
  dissent_weights_ = shared_out(dissent);
}

BQUAD_INLINE Vector FunctionDraws::mean_at(const Points& x) const {
  const Average& average = ensemble_.average();
  const Vector heaviest = average.answers().front().member->mean_at(x);
  // About the heaviest, so that a plateau keeps its exact value.
  Vector shift = Vector::Zero(x.rows());
  for (Index i = 1; i < averaged_; ++i) {
    shift += average.weights()[i] * Vector(average.answers()[i].member->mean_at(x) - heaviest);
  }
  return heaviest + Vector(shift / average.weights().head(averaged_).sum());
}

BQUAD_INLINE Matrix FunctionDraws::mean_variance_shares() const {
  return averaged_ == 1 ? ensemble_.average().answers().front().member->variance_shares()
                        : Matrix();
}

BQUAD_INLINE Index FunctionDraws::affordable_points(Index evaluations) const {
  double terms = 0;
  for (Index i = 0; i < averaged_; ++i) {
    terms += ensemble_.average().answers()[i].member->process()->mean_terms();
  }
  const double rows = static_cast<double>(ensemble_.table().data.size());
  // Only a far tail needs many points for each row.
  const double for_rows =
      evaluations == 1 ? tuning::mean_points_per_row * rows
                       : std::min(tuning::bulk_points_per_row * rows, tuning::most_bulk_points);
  const double wanted =
      std::min(std::max(tuning::mean_terms / terms, for_rows),
               static_cast<double>(std::min(tuning::most_mean_points,
                                            tuning::most_coordinates / ensemble_.dimension())));
  const Index count = std::max(static_cast<Index>(wanted) / evaluations,
                               tuning::draw_base_points * tuning::mean_parts);
  return static_cast<Index>(std::bit_floor(static_cast<std::size_t>(count)));
}

BQUAD_INLINE FunctionDraws FunctionDraws::with_level_error(double sd) const {
  FunctionDraws wider = *this;
  wider.level_sd_ = sd;
  return wider;
}

BQUAD_INLINE Matrix FunctionDraws::draw(Index batch, const Points& x, Index stream) const {
  Random random =
      random_for(ensemble_.settings().fit.seed, Stream::posterior, stream * batches() + batch);
  return draws_of(members_[batch], x, tuning::draw_pairs, tuning::estimating_pairs, random);
}

BQUAD_INLINE Matrix FunctionDraws::every_batch(const Points& x) const {
  constexpr Index central = 2 * tuning::estimating_pairs;
  constexpr Index others = 2 * tuning::draw_pairs - central;
  Matrix all(x.rows(), (central + others) * batches());
  for (Index first = 0, count = 0; first < batches(); first += count) {
    count = std::count(members_.begin(), members_.end(), members_[first]);
    Random random = random_for(ensemble_.settings().fit.seed, Stream::posterior, first);
    const Matrix own = draws_of(members_[first], x, count * tuning::draw_pairs,
                                count * tuning::estimating_pairs, random);
    for (Index copy = 0; copy < count; ++copy) {
      const Index start = (first + copy) * (central + others);
      all.middleCols(start, central) = own.middleCols(copy * central, central);
      all.middleCols(start + central, others) =
          own.middleCols(count * central + copy * others, others);
    }
  }
  return all;
}

BQUAD_INLINE Matrix FunctionDraws::pooled(const Points& x, const DrawRequest& request) const {
  Random random = random_for(request.seed, Stream::posterior, request.stream);
  const Index others = request.pairs - request.central_pairs;
  std::map<Index, std::vector<Index>> pairs_of{{0, every_row(request.central_pairs)}};
  const Categorical choice(dissent_weights_);
  const double offset = random.uniform();
  for (Index turn = 0; const Index pair : random_subset(others, others, random())) {
    double level = (static_cast<double>(turn++) + offset) / static_cast<double>(others);
    pairs_of[members_[choice.pick(level)]].push_back(request.central_pairs + pair);
  }
  Matrix all(x.rows(), 2 * request.pairs);
  for (const auto& [place, pairs] : pairs_of) {
    const Matrix own = pairs.empty() ? Matrix()
                                     : draws_of(place, x, std::ssize(pairs),
                                                place == 0 ? request.central_pairs : 0, random);
    for (Index pair = 0; pair < std::ssize(pairs); ++pair) {
      all.middleCols(2 * pairs[pair], 2) = own.middleCols(2 * pair, 2);
    }
  }
  return all;
}

BQUAD_INLINE Matrix FunctionDraws::draws_of(Index place, const Points& x, Index pairs,
                                            Index central_pairs, Random& random) const {
  const Member& member = *ensemble_.average().answers()[place].member;
  Vector stretches(pairs);
  for (double& stretch : stretches) {
    stretch =
        std::exp(tuning::amplitude_log_sd /
                 std::sqrt(static_cast<double>(member.process()->data().size())) * random.normal());
  }
  Matrix draws = member.unmasked_draws(x, ensemble_.fit().noise_variance, stretches, random);
  const auto add_error = [&](Index pair, const Vector& error) {
    add_multiple(column_of(draws, 2 * pair), 1, error.data(), x.rows());
    add_multiple(column_of(draws, 2 * pair + 1), -1, error.data(), x.rows());
  };
  for (Index pair = central_pairs; pair < pairs; ++pair) {
    const Vector error = sd_ * slow_error(x, row_means(draws.middleCols(2 * pair, 2)), random);
    add_error(pair, level_sd_ > 0 ? shifted(error, level_sd_ * random.normal()) : error);
  }
  if (const Matrix sds = ensemble_.unseen_categories().sds_at(x); sds.cols() > 0) {
    for (Index pair = central_pairs; pair < pairs; ++pair) {
      add_error(pair, times(sds, random.normals(sds.cols())));
    }
  }
  if (plateau_) {
    rest_on_plateau(draws, x, member.plateau != nullptr, random);
  }
  return draws;
}

BQUAD_INLINE void FunctionDraws::rest_on_plateau(Matrix& draws, const Points& x, bool has_own,
                                                 Random& random) const {
  const double level = plateau_->level();
  const Matrix masks = plateau_->masks(x);
  const Vector heights = shifted(row_means(draws), -level);
  const Vector errors = column_spreads(transposed(draws));
  for (Index column = 0; column < draws.cols(); ++column) {
    const auto tree = static_cast<Index>(random() % masks.cols());
    for (Index row = 0; row < draws.rows(); ++row) {
      const bool rests =
          masks(row, tree) == 0 &&
          (has_own || std::abs(heights[row]) <= tuning::plateau_ripple * errors[row]);
      draws(row, column) =
          rests ? level : std::clamp(draws(row, column), range_.lower, range_.upper);
    }
  }
}

BQUAD_INLINE Vector FunctionDraws::slow_error(const Points& x, const Vector& values,
                                              Random& random) const {
  // The wave turns by about a radian over one sd of the measure.
  const Vector frequency =
      quotients_of(random.normals(x.cols()), spreads_) / std::sqrt(static_cast<double>(x.cols()));
  const Vector phases = shifted(times(centred(x, centre_), frequency), two_pi * random.uniform());
  const Vector sizes = random.normals(3);
  return tabulate(x.rows(), [&](Index row) {
    return sizes[0] + sizes[1] * (values[row] - mean_) +
           sizes[2] * std::numbers::sqrt2 * std::cos(phases[row]);
  });
}

}  // namespace bquad::detail
