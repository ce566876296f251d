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

/// Some of the nodes, chosen for how much their side is in doubt, with weights that stand for all.
struct DoubtfulNodes {
  DoubtfulNodes(const Vector& log_weights, const Vector& doubts, Index size, double offset = 0.5) {
    const Vector roots = doubts.cwiseSqrt().cwiseMax(square(epsilon));
    const Vector log_shares = log_weights.array() + roots.array().log();
    const Resample drawn = resample(shares_of(log_shares), size, offset);
    rows = drawn.rows;
    weights = std::exp(log_total(log_shares)) / static_cast<double>(size) *
              drawn.counts.cwiseQuotient(select_rows(roots, rows));
  }

  std::vector<Index> rows;
  Vector weights;
};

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
  return scaled_rows(holds.cwiseInverse(), holds.rowwise().prod()).cwiseMax(square(epsilon));
}

BQUAD_INLINE Event::Sample Event::Sample::blurred() const {
  Sample wider = *this;
  for (Index j = 0; j < means.cols(); ++j) {
    const EmpiricalLaw sizes(means.col(j).cwiseAbs(), Vector::Ones(means.rows()));
    wider.sds.col(j) = sds.col(j).cwiseMax(sizes.quantile(planning::blurred_share) / 4);
  }
  return wider;
}

BQUAD_INLINE double Event::Sample::probability() const {
  return std::exp(
      log_total((means.rowwise().minCoeff().array() < 0).select(log_weights, -infinity)));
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
  doubt_ = row_products(guide_.wrong_side(1), guide_.relevance(1))
               .dot(guide_.log_weights.array().exp().matrix());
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
  const std::optional<WeightedPoints>& atoms = measure_->atoms();
  Sample drawn{atoms ? Nodes{measure_->from_user(atoms->points), atoms->weights.array().log()}
                     : measure_nodes(mixture_, *measure_, count, seed_, replicate),
               {},
               {}};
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
  const DoubtfulNodes doubtful(
      nodes.log_weights, row_products(blurred.wrong_side(caution), blurred.relevance(caution)),
      planning::drawn_nodes);
  const Matrix points = select_rows(nodes.points, doubtful.rows);
  const Matrix means = select_rows(nodes.means, doubtful.rows);
  Random random = random_for(seed_, Stream::posterior);
  Matrix least = Matrix::Constant(planning::draws, points.rows(), infinity);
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
    least = least.cwiseMin(
        law.from_local(scaled_rows(random.normals(planning::draws, points.rows()), scales)));
  }
  const Vector totals = times((least.array() < 0).cast<double>().matrix(), doubtful.weights);
  // Rough draws nearly all add to a small probability, but the truth may be smoother than they are.
  return join(
      totals.array() - (means.rowwise().minCoeff().array() < 0).select(doubtful.weights, 0).sum(),
      totals.array() - totals.mean());
}

BQUAD_INLINE Quantity Event::estimate() const {
  double value = probability_;
  // Drawn atoms make a binomial count, which may be 0 by chance.
  const auto atoms = static_cast<double>(guide_.points.rows());
  double variance = measure_->atoms_are_drawn() ? (value + 2 / atoms) / atoms : 0;
  const auto replicate = [&](Index size) {
    const Vector totals = tabulate(
        planning::replicates, [&](Index r) { return sample(size, r + 1, false).probability(); });
    value = totals.mean();
    variance = square(planning::student_over_normal) * (totals.array() - value).square().sum() *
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
  const auto shares_at = [&](double caution) -> Vector {
    const Vector doubts =
        transpose_times(guide_.wrong_side(caution).cwiseProduct(guide_.relevance(caution)),
                        guide_.log_weights.array().exp().matrix());
    return shares_of(doubts.cwiseMax(std::numeric_limits<double>::min()).array().log() / 2);
  };
  const bool is_alone = limits_.size() == 1;
  const Vector usual = is_alone ? Vector::Ones(1) : shares_at(planning::caution);
  const Vector bold = is_alone ? Vector::Ones(1) : shares_at(planning::distrust);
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
    return DoubtfulNodes(
        nodes.log_weights.array() + guide_.relevance(caution).col(limit).array().log(),
        nodes.wrong_side(caution).col(limit),
        std::max<Index>(planning::candidates, std::ssize(are_bold)), offset);
  };
  const DoubtfulNodes usual = doubtful(planning::caution);
  const DoubtfulNodes bold = doubtful(planning::distrust);
  std::vector<Index> rows = usual.rows;
  rows.insert(rows.end(), bold.rows.begin(), bold.rows.end());
  const Matrix pool = select_rows(nodes.points, rows);
  const Vector weights = join(usual.weights, bold.weights);
  const double least_sd = nodes.sds.col(limit).minCoeff();
  Matrix covariance = limits_[limit]->covariance(pool, pending);
  const double noise = limits_[limit]->noise_variance() + 1e-9 * covariance.diagonal().maxCoeff() +
                       square(square(epsilon));
  std::vector<Index> chosen;
  for (const bool is_bold : are_bold) {
    const Vector variances = covariance.diagonal().cwiseMax(0).array() + noise;
    // A run removes about the square of its correlation with each point from that point's doubt.
    const Vector worths = tabulate(pool.rows(), [&](Index i) {
      const double sd = (is_bold ? planning::distrust : planning::caution) *
                        std::max(std::sqrt(variances[i]), least_sd);
      const double doubt = chance_above_zero(-std::abs(nodes.means(rows[i], limit)), sd);
      return is_bold == (i >= usual.weights.size())
                 ? weights[i] * (doubt + square(epsilon)) / variances[i]
                 : 0;
    });
    Vector gains = times(covariance.cwiseAbs2(), worths / worths.maxCoeff());
    for (Index i = 0; i < pool.rows(); ++i) {
      const auto is_same = [&](Index other) { return pool.row(i) == pool.row(other); };
      gains[i] = std::ranges::any_of(chosen, is_same) ? -1 : gains[i] / variances[i];
    }
    chosen.push_back(std::max_element(gains.begin(), gains.end()) - gains.begin());
    const Vector column = covariance.col(chosen.back());
    add_product(covariance, column, As::is, column, As::transposed, -1 / variances[chosen.back()]);
  }
  return select_rows(pool, chosen);
}

}  // namespace bquad::detail
