#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/probability/search.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

inline std::vector<Index> rows_with_margin(const Vector& margins) {
  std::vector<Index> rows = every_row(margins.size());
  std::erase_if(rows, [&](Index row) { return !is_finite(margins[row]); });
  return rows;
}

inline bool are_all_equal(const Vector& margins) {
  const Vector known = select_rows(margins, rows_with_margin(margins));
  return known.minCoeff() == known.maxCoeff();
}

/// The runs that are past some limit, or else the others.
inline std::vector<Index> runs_past(const Matrix& margins, bool is_past = true) {
  std::vector<Index> rows = every_row(margins.rows());
  std::erase_if(rows, [&](Index row) {
    return is_past != std::ranges::any_of(copy_of_row(margins, row),
                                          [](double each) { return is_finite(each) && each < 0; });
  });
  return rows;
}

BQUAD_INLINE LimitSearch::LimitSearch(const Box& limits, AnyMeasure measure, std::uint64_t seed)
    : measure_(shared_new<const StandardMeasure>(std::move(measure))),
      seed_(seed),
      points_(0, measure_->dimension()) {
  for (Index j = 0; j < limits.lower.size(); ++j) {
    limits_.insert(limits_.end(), {{j, limits.lower[j], 1}, {j, limits.upper[j], -1}});
  }
  std::erase_if(limits_, [](const Limit& limit) { return !is_finite(limit.threshold); });
  margins_.resize(0, std::ssize(limits_));
}

BQUAD_INLINE LimitSearch LimitSearch::with(const Matrix& x, const Matrix& outputs) const {
  LimitSearch next = *this;
  next.event_ = {};
  next.chance_ = {};
  next.points_ = stack_rows(points_, measure_->from_user(x));
  next.margins_ = stack_rows(margins_, tabulate(x.rows(), margins_.cols(), [&](Index row, Index j) {
                               return limits_[j].margin(outputs(row, limits_[j].output));
                             }));
  const Index runs = next.points_.rows();
  const Index refitted =
      refitted_runs(runs, first_limit_points(x.cols()), planning::limit_refit_growth);
  if (refitted > points_.rows()) {
    next.refitted_ = {};
    next.refitted_ = Lazy<LimitStates>([next, refitted] { return next.states(refitted, {}); });
  }
  next.event_ = Lazy<std::optional<Event>>([next, runs] {
    return Event(next.states(runs, next.refitted_()), next.measure_, next.seed_, runs);
  });
  next.chance_ = Lazy<Quantity>([event = next.event_] { return event()->estimate(); });
  return next;
}

BQUAD_INLINE LimitStates LimitSearch::states(Index runs, const LimitStates& earlier) const {
  LimitStates all = earlier;
  all.resize(limits_.size());
  for (Index j = 0; j < margins_.cols(); ++j) {
    const Vector margins = margins_.col(j).head(runs);
    const std::vector<Index> rows = rows_with_margin(margins);
    if (std::ssize(rows) >= points_.cols() + 2 && (!all[j] || all[j]->runs() < std::ssize(rows))) {
      all[j] = shared_new<const LimitState>(*measure_, select_rows(points_, rows),
                                            select_rows(margins, rows), limits_[j].margin(0), seed_,
                                            all[j].get());
    }
  }
  return all;
}

BQUAD_INLINE Index LimitSearch::fewest_values() const {
  Index fewest = margins_.rows();
  for (Index j = 0; j < margins_.cols(); ++j) {
    fewest = std::min<Index>(fewest, std::ssize(rows_with_margin(margins_.col(j))));
  }
  return fewest;
}

BQUAD_INLINE bool LimitSearch::has_model() const {
  return can_estimate() && std::ranges::any_of(every_row(margins_.cols()), [&](Index j) {
           return !are_all_equal(margins_.col(j));
         });
}

BQUAD_INLINE Probes LimitSearch::probes(const Matrix& unknown) const {
  const double probability = event_()->probability();
  return {*measure_, probability, select_rows(points_, runs_past(margins_, probability > 0.5)),
          stack_rows(points_, unknown), seed_};
}

BQUAD_INLINE Matrix LimitSearch::probing_points(const Matrix& unknown, Index further) const {
  const Probes probes = this->probes(unknown);
  return stack_rows(stack_rows(probes.toward(event_()->surprises()), probes.of_centre()),
                    probes.of_cube(further));
}

BQUAD_INLINE bool LimitSearch::has_probed(const Ledger& ledger) const {
  return points_.rows() > first_limit_points(points_.cols()) && has_model() &&
         probing_points(measure_->from_user(ledger.failed), 0).rows() == 0;
}

BQUAD_INLINE bool LimitSearch::is_remote(const Vector& point) const {
  return has_model() && copy_of_row(measure_->from_user(transposed(point)), 0).norm() >
                            probes(Matrix(0, point.size())).remote_radius();
}

BQUAD_INLINE Matrix LimitSearch::next_points(const Ledger& ledger, Index count) const {
  const Index dimension = points_.cols();
  const Matrix unknown = measure_->from_user(stack_rows(ledger.failed, ledger.pending));
  const Index taken = points_.rows() + unknown.rows();
  const Index spread =
      has_model() ? std::clamp(first_limit_points(dimension) - taken, Index{0}, count) : count;
  // The first points lie about 3 sds from the centre, where a rare event begins to show.
  const double sd = std::max(3 / std::sqrt(static_cast<double>(dimension)), 1.0);
  Matrix points = measure_->fresh_points(stack_rows(points_, unknown), spread, sd, seed_);
  if (spread == count) {
    return measure_->runnable(points);
  }
  const Event& event = *event_();
  // Probes must not use up the runs before one has crossed a limit.
  const Index past = std::ssize(runs_past(margins_));
  const bool is_crossed = past > 0 && past < points_.rows();
  const auto probe = [&](double error, Index further, Index room) {
    if (room > 0 &&
        event.doubt() <= error * std::min(event.probability(), 1 - event.probability())) {
      const Matrix wanted = probing_points(stack_rows(unknown, points), further);
      points = stack_rows(points, wanted.topRows(std::min(wanted.rows(), room)));
    }
  };
  const auto half_of_rest = [&] { return (count - points.rows() + 1 - taken % 2) / 2; };
  probe(planning::rough_error, 0, is_crossed ? count - spread : half_of_rest());
  if (is_crossed) {
    probe(planning::fine_error, std::min(taken, planning::most_limit_rows), half_of_rest());
  }
  return measure_->runnable(
      stack_rows(points, event.next_points(stack_rows(unknown, points), count - points.rows(),
                                           taken + points.rows())));
}

BQUAD_INLINE Quantity LimitSearch::estimate(std::optional<Index> output, Index failed_runs) const {
  require(can_estimate(), "the planner has been told ", fewest_values(), " values",
          fewest_values() < points_.rows() ? " of one output" : "",
          ", but an estimate needs at least ", points_.cols() + 2);
  std::vector<Index> chosen = every_row(margins_.cols());
  std::erase_if(chosen, [&](Index j) { return output && limits_[j].output != *output; });
  if (chosen.empty()) {
    return {0, {}, {}};
  }
  const Matrix margins = transposed(select_rows(transposed(margins_), chosen));
  const Index runs = std::ssize(rows_with_margin(row_sums(margins)));
  const Index past = std::ssize(runs_past(margins));
  const auto constant =
      std::ranges::count_if(chosen, [&](Index j) { return are_all_equal(margins_.col(j)); });
  const Warning flat{"constant_values",
                     "All the values of an output are equal, so they do not show where its "
                     "threshold is passed."};
  if (constant == std::ssize(chosen)) {
    // By the rule of three.
    const double sd = 1.5 / static_cast<double>(std::max(runs, Index{1}));
    return {past > 0 ? 1.0 : 0.0, {{}, sd, sd, {0, 1}}, {flat}};
  }
  Quantity chance =
      std::ssize(chosen) == margins_.cols() ? chance_() : event_()->part(chosen).estimate();
  if (constant > 0) {
    warn(chance.warnings, flat);
  }
  if (past == 0 || past >= (output ? runs : margins.rows())) {
    warn(chance.warnings, {"beyond_rows",
                           "Every value is on one side of the threshold, so the probability is "
                           "extrapolated, and may be far off."});
  }
  const auto is_far = [&](double end) {
    const double ratio = chance.value > 0.5 ? (1 - end) / (1 - chance.value) : end / chance.value;
    return end != chance.value && std::max(ratio, 1 / ratio) > planning::unsettled_factor;
  };
  const auto [lower, upper] = chance.interval(0.95);
  if (fewest_values() < first_limit_points(points_.cols()) + 4 || is_far(lower) || is_far(upper) ||
      probes(Matrix(0, points_.cols())).toward(event_()->surprises()).rows() > 0) {
    warn(chance.warnings,
         {"not_settled",
          "The model of where the threshold is passed has not settled, so the probability may lie "
          "outside its interval. More evaluations are needed."});
  }
  if (const Index gaps = failed_runs + margins.rows() - runs; gaps > 0) {
    warn(chance.warnings,
         {"failed_runs", text("The function gave no value at ", gaps,
                              " points, and is taken to go on smoothly there. If such a run is "
                              "itself an event, the probability is too low.")});
  }
  return chance;
}

}  // namespace bquad::detail
