#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/probability/event.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

inline double chance_above_zero(double mean, double sd) {
  return normal_cdf(mean / (sd + square(epsilon)));
}

/// Some of the nodes, chosen for how much their side is in doubt.
inline Thinned doubtful_nodes(const Vector& log_weights, const Vector& doubts, Index size,
                              double offset = 0.5) {
  const Vector leanings = entrywise(
      doubts, [](double doubt) { return std::log(std::max(std::sqrt(doubt), square(epsilon))); });
  return {log_weights, shares_of(log_weights + leanings), size, offset};
}

/// The sum of the weights at which some margin is negative. There is a column for each.
inline double weight_past(const Matrix& margins, const Vector& weights) {
  return sum_of(margins.rows(), [&](Index row) {
    return count_where(margins.cols(), [&](Index j) { return margins(row, j) < 0; }) > 0
               ? weights[row]
               : 0;
  });
}

BQUAD_INLINE Matrix Event::Sample::wrong_side(double caution) const {
  return tabulate(means.rows(), means.cols(), [&](Index row, Index j) {
    return chance_above_zero(-std::abs(means(row, j)), caution * sds(row, j));
  });
}

BQUAD_INLINE Matrix Event::Sample::relevance(double caution) const {
  if (means.cols() == 1) {
    return Matrix::Ones(means.rows(), 1);
  }
  const Matrix holds = tabulate(means.rows(), means.cols(), [&](Index row, Index j) {
    return std::max(chance_above_zero(means(row, j), caution * sds(row, j)), epsilon);
  });
  const Vector all_hold = tabulate(holds.rows(), [&](Index row) {
    return product_of(holds.cols(), [&](Index j) { return holds(row, j); });
  });
  return tabulate(holds.rows(), holds.cols(), [&](Index row, Index j) {
    return std::max(all_hold[row] / holds(row, j), square(epsilon));
  });
}

BQUAD_INLINE Event::Sample Event::Sample::blurred() const {
  Sample wider = *this;
  for (Index j = 0; j < means.cols(); ++j) {
    const EmpiricalLaw sizes(magnitudes_of(copy_of_column(means, j)), Vector::Ones(means.rows()));
    const Vector least =
        Vector::Constant(means.rows(), sizes.quantile(planning::blurred_share) / 4);
    set_column(wider.sds, j, greater_of(copy_of_column(sds, j), least));
  }
  return wider;
}

BQUAD_INLINE double Event::Sample::probability() const {
  return weight_past(means, weights_from(log_weights));
}

BQUAD_INLINE Vector Event::Sample::doubts(double caution) const {
  return column_products(scaled_rows(wrong_side(caution), weights_from(log_weights)),
                         relevance(caution));
}

BQUAD_INLINE Event::Event(LimitStates limits, std::shared_ptr<const StandardMeasure> measure,
                          std::uint64_t seed, Index runs)
    : limits_(std::move(limits)), measure_(std::move(measure)), seed_(seed), runs_(runs) {
  double total = 0;
  for (const auto& limit : limits_) {
    const double share = std::sqrt(limit->mass()) + square(epsilon);
    total += share;
    mixture_.add(limit->mixture(), share / total);
  }
  guide_ = sample(planning::guiding_nodes, 1000 + runs, true);
  probability_ = guide_.probability();
  doubt_ = guide_.doubts(1).sum();
}

BQUAD_INLINE Event Event::part(const std::vector<Index>& chosen) const {
  LimitStates limits;
  for (const Index j : chosen) {
    limits.push_back(limits_[j]);
  }
  return {std::move(limits), measure_, seed_, runs_};
}

BQUAD_INLINE Matrix Event::surprises() const {
  Matrix all(0, measure_->dimension());
  for (const auto& limit : limits_) {
    all = stack_rows(all, limit->surprises());
  }
  return all;
}

BQUAD_INLINE Event::Sample Event::sample(Index count, Index replicate, bool with_sds) const {
  Sample drawn{measure_->nodes(mixture_, count, seed_, replicate), {}, {}};
  drawn.points = measure_->snapped(drawn.points);
  drawn.means = drawn.sds = Matrix::Zero(drawn.points.rows(), std::ssize(limits_));
  for (Index j = 0; j < std::ssize(limits_); ++j) {
    set_column(drawn.means, j, limits_[j]->mean_at(drawn.points));
    if (with_sds) {
      set_column(drawn.sds, j, limits_[j]->sd_at(drawn.points));
    }
  }
  return drawn;
}

BQUAD_INLINE Vector Event::drawn_errors(const Sample& nodes) const {
  const double caution =
      planning::caution * std::sqrt(1 + planning::few_runs / static_cast<double>(runs_));
  const Sample blurred = nodes.blurred();
  const Thinned doubtful = doubtful_nodes(
      nodes.log_weights, row_products(blurred.wrong_side(caution), blurred.relevance(caution)),
      planning::drawn_nodes);
  const Matrix points = select_rows(nodes.points, doubtful.rows);
  const Matrix means = select_rows(nodes.means, doubtful.rows);
  Random random = random_for(seed_, Stream::posterior);
  Vector least = Vector::Constant(planning::draws * points.rows(), infinity);
  for (Index j = 0; j < means.cols(); ++j) {
    const Frame law = frame_of(
        means.col(j), square(caution) * limits_[j]->covariance(points, Matrix(0, points.cols())));
    // The amplitude is unsure too, which makes the draws Student's t.
    const Index rows = std::min(limits_[j]->runs(), planning::most_limit_rows);
    const double half_freedom =
        static_cast<double>(std::max(rows - points.cols() - 1, Index{3})) / 2;
    const Vector scales = tabulate(planning::draws, [&](Index) {
      return std::sqrt(half_freedom / random.gamma(half_freedom));
    });
    least = lesser_of(least, entries_of(law.from_local(scaled_rows(
                                 random.normals(planning::draws, points.rows()), scales))));
  }
  const Vector weights = weights_from(doubtful.log_weights);
  transform_entries(least, [](double margin) { return margin < 0 ? 1 : 0; });
  const Vector totals = times(matrix_from(least.data(), planning::draws, points.rows()), weights);
  // Rough draws nearly all add to a small probability, but the truth may be smoother than they are.
  return join(shifted(totals, -weight_past(means, weights)), shifted(totals, -totals.mean()));
}

BQUAD_INLINE Quantity Event::estimate() const {
  double value = probability_;
  // Drawn atoms make a binomial count, which may be 0 by chance. A sum of all is only rounded.
  const auto atoms = static_cast<double>(guide_.points.rows());
  double variance =
      measure_->atoms_are_drawn() ? (value + 2 / atoms) / atoms : square(atoms * epsilon * value);
  const auto replicate = [&](Index size) {
    const Vector totals = tabulate(
        planning::replicates, [&](Index r) { return sample(size, r + 1, false).probability(); });
    value = totals.mean();
    variance = square(planning::student_over_normal) * squared_deviations(totals) *
               replicate_spread_weight(planning::replicates);
  };
  if (!measure_->atoms()) {
    replicate(planning::small_replicate);
  }
  const bool needs_more = !measure_->atoms() && doubt_ <= 4 * std::sqrt(variance);
  if (needs_more) {
    replicate(planning::large_replicate);
  }
  const Vector errors =
      drawn_errors(needs_more ? sample(2 * planning::large_replicate, 0, true) : guide_);
  const double sd = std::sqrt(variance + square(value) * measure_->variance());
  Quantity chance{value, {EmpiricalLaw(errors, Vector::Ones(errors.size())), sd, sd, {0, 1}}, {}};

  // A new run scatters as the fitted noise does.
  const double scattered = sum_of(guide_.means.rows(), [&](Index row) {
    return std::exp(guide_.log_weights[row]) *
           (1 - product_of(guide_.means.cols(), [&](Index j) {
              return chance_above_zero(guide_.means(row, j),
                                       std::sqrt(limits_[j]->noise_variance()));
            }));
  });
  if (probability_ > 0 && std::abs(scattered / probability_ - 1) > planning::share_that_matters) {
    warn(chance.warnings,
         {"scatter", text("This is the probability for the function beneath the values' scatter. "
                          "With the scatter, that for a new run is about ",
                          roughly(scattered / probability_ * value), ".")});
  }
  return chance;
}

BQUAD_INLINE Matrix Event::next_points(const Matrix& pending, Index count, Index turn) const {
  // The limits take turns, by the root of the doubt that each leaves about the whole event.
  const auto shares_at = [&](double caution) {
    return shares_of(entrywise(guide_.doubts(caution), [](double doubt) {
      return std::log(std::max(doubt, std::numeric_limits<double>::min())) / 2;
    }));
  };
  const Vector usual = shares_at(planning::caution);
  const Vector bold = shares_at(planning::distrust);
  const auto offset_at = [](Index k) {
    return std::fmod(static_cast<double>(k) * std::numbers::phi, 1.0);
  };
  std::vector<std::vector<bool>> turns(limits_.size());
  for (Index k = turn; k < turn + count; ++k) {
    const bool is_bold = k % planning::distrust_period == 0;
    turns[resample(is_bold ? bold : usual, 1, offset_at(k)).rows.front()].push_back(is_bold);
  }
  Matrix chosen = pending;
  for (Index j = 0; j < std::ssize(turns); ++j) {
    if (!turns[j].empty()) {
      chosen = stack_rows(chosen, points_near(j, chosen, turns[j], offset_at(turn)));
    }
  }
  return chosen.bottomRows(count);
}

BQUAD_INLINE Matrix Event::points_near(Index limit, const Matrix& pending,
                                       const std::vector<bool>& are_bold, double offset) const {
  const Sample nodes = guide_.blurred();
  const auto doubtful = [&](double caution) {
    return doubtful_nodes(
        nodes.log_weights + logarithms_of(copy_of_column(guide_.relevance(caution), limit)),
        copy_of_column(nodes.wrong_side(caution), limit),
        std::max<Index>(planning::candidates, std::ssize(are_bold)), offset);
  };
  const Thinned usual = doubtful(planning::caution);
  const Thinned bold = doubtful(planning::distrust);
  std::vector<Index> rows = usual.rows;
  rows.insert(rows.end(), bold.rows.begin(), bold.rows.end());
  const Matrix pool = select_rows(nodes.points, rows);
  const Vector weights = weights_from(join(usual.log_weights, bold.log_weights));
  const double least_sd = copy_of_column(nodes.sds, limit).minCoeff();
  Candidates candidates{limits_[limit]->covariance(pool, pending)};
  const double noise = limits_[limit]->noise_variance() + 1e-9 * candidates.variances().maxCoeff() +
                       square(square(epsilon));
  std::vector<Index> chosen;
  Vector clearance = Vector::Constant(pool.rows(), infinity);
  for (const bool is_bold : are_bold) {
    const Vector variances = shifted(candidates.variances(), noise);
    // A run removes about the square of its correlation with each point from that point's doubt.
    const Vector worths = tabulate(pool.rows(), [&](Index i) {
      const double sd = (is_bold ? planning::distrust : planning::caution) *
                        std::max(std::sqrt(variances[i]), least_sd);
      const double doubt = chance_above_zero(-std::abs(nodes.means(rows[i], limit)), sd);
      return is_bold == (i >= std::ssize(usual.rows))
                 ? weights[i] * (doubt + square(epsilon)) / variances[i]
                 : 0;
    });
    const Vector gains = candidates.squared_covariances(worths / worths.maxCoeff());
    chosen.push_back(place_of_greatest(tabulate(
        pool.rows(), [&](Index i) { return clearance[i] > 0 ? gains[i] / variances[i] : -1; })));
    clearance = lesser_of(clearance, squared_distances(pool, copy_of_row(pool, chosen.back())));
    candidates.take(chosen.back(), noise);
  }
  return select_rows(pool, chosen);
}

}  // namespace bquad::detail
