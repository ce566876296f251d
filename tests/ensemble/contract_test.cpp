// What every member must do, whatever its family.

#include <bquad/core/rows.hpp>
#include <bquad/ensemble/ensemble.hpp>

#include "support/fits.hpp"

namespace {

void check_contract(const detail::Answer& answer, const detail::Ensemble& ensemble) {
  const detail::Member& member = *answer.member;
  CAPTURE(member.name());
  const bq::RunTimeMeasure measure(ensemble.measure());
  const Matrix x = bq::sobol_design(measure, 24, 7);

  // Its mean is its prediction's, whatever other points are asked for with it.
  const bq::Prediction prediction = member.predict(x, 0);
  const double rounding = 1e-5 * (1 + prediction.mean.cwiseAbs().maxCoeff());
  CHECK(gap(member.mean_at(x), prediction.mean) < rounding);
  CHECK(gap(member.mean_at(x.topRows(3)), prediction.mean.head(3)) < rounding);
  CHECK(prediction.sd.minCoeff() >= 0);

  // Its integral over some points is the average of its means there.
  const bq::Estimate sum =
      member.integral(detail::erase_measure(bq::Samples(x)), false, 0).estimate;
  CHECK(gap(sum.mean, prediction.mean.mean()) < rounding + (member.is_linear() ? 0 : sum.sd));

  // Its own integral is that of its mean.
  const Vector means = member.mean_at(bq::sobol_design(measure, 1 << 13, 8));
  CHECK(gap(answer.estimate.mean, means.mean()) <
        answer.estimate.sd + 0.02 * (detail::column_spreads(means)[0] + 1e-3));

  // Its process's draws have the variance that it predicts.
  bq::Random random(0);
  const Matrix mapped = member.map().apply(x);
  const Vector sds = member.process()->predict(mapped).sd;
  const Vector drawn =
      (member.process()->deviations(mapped, 2000, random).rowwise().squaredNorm() / 2000)
          .cwiseSqrt();
  // In variances, since a rare jump leaves a small sd unsure.
  CHECK(gap(drawn.cwiseAbs2(), sds.cwiseAbs2()) < 0.15 * sds.cwiseAbs2().maxCoeff() + 1e-6);

  // It fits the rows that it has seen no worse than it predicts them.
  const detail::Observations& data = ensemble.table().data;
  const std::vector<Index> rows = data.rows_at_most(100, 0);
  const detail::Observations some = data.rows(rows);
  const bq::Prediction held_out = member.held_out(data, rows);
  CHECK(detail::all_finite(held_out.sd));
  CHECK((member.mean_at(some.x) - some.y).norm() <=
        (held_out.mean - some.y).norm() + 10 * rounding);
}

}  // namespace

TEST_CASE("every member keeps the contract", "[ensemble]") {
  const fits::Kind kind = GENERATE(from_range(fits::kinds()));
  CAPTURE(kind.name);
  const bq::Surrogate& fitted = fits::made(kind);
  std::string names;
  double weight = 0;
  for (const bq::MemberSummary& member : fitted.members()) {
    names += member.name + "; ";
    weight += member.weight;
  }
  check_mentions(names, kind.member);
  CHECK(gap(weight, 1) < 1e-12);
  for (const detail::Answer& answer : fitted.ensemble().average().answers()) {
    check_contract(answer, fitted.ensemble());
  }
}
