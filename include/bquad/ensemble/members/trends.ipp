#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/models/trends/tone_trend.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

class TrendPrior final : public Prior {
 public:
  TrendPrior(std::shared_ptr<const Trend> trend, Record record)
      : trend_(std::move(trend)), record_(std::move(record)) {}

  [[nodiscard]] std::shared_ptr<const Process> posterior(
      Observations data, const AnyMeasure& measure, Solver /*solver*/,
      const Settings& /*settings*/) const override {
    if (data.has_gradients()) {
      return shared_new<const SlopedProcess>(trend_, std::move(data), measure);
    }
    return shared_new<const TrendProcess>(trend_, std::move(data), measure);
  }

  [[nodiscard]] Record record() const override { return record_; }
  [[nodiscard]] const Trend* trend() const override { return trend_.get(); }

 private:
  std::shared_ptr<const Trend> trend_;
  Record record_;
};

BQUAD_INLINE SharedPrior trend_prior(std::shared_ptr<const Trend> trend, Record record) {
  return shared_new<const TrendPrior>(std::move(trend), std::move(record));
}

BQUAD_INLINE SharedPrior polynomial_prior(const std::shared_ptr<const PolynomialTrend>& trend) {
  return trend_prior(
      trend,
      {{"family", "polynomial"},
       {"degrees", record_each(trend->terms(), [](const Term& term) { return Record(term); })},
       {"log_choices", trend->log_choices()}});
}

BQUAD_INLINE SharedPrior constant_prior(const AnyMeasure& measure) {
  return polynomial_prior(shared_new<const PolynomialTrend>(
      marginal_bases(measure, 0), std::vector<Term>{Term(measure.dimension)}, 0));
}

BQUAD_INLINE SharedPrior load_polynomial_prior(const Record& record, const Loading& loading) {
  PolynomialBases bases = marginal_bases(loading.measure, tuning::greatest_degree);
  std::vector<Term> terms;
  for (const Record& degrees : record["degrees"].items()) {
    Term& term = terms.emplace_back();
    for (const double degree : degrees.values(loading.measure.dimension)) {
      term.push_back(Record(degree).index(bases[term.size()].degree() + 1));
    }
  }
  require(!terms.empty(), "a polynomial has no terms");
  return polynomial_prior(shared_new<const PolynomialTrend>(std::move(bases), std::move(terms),
                                                            record["log_choices"].number()));
}

BQUAD_INLINE SharedPrior tones_prior(const Matrix& frequencies, const Vector& origin, Index rows) {
  return trend_prior(
      shared_new<const ToneTrend>(frequencies, origin, rows),
      {{"family", "tones"}, {"frequencies", frequencies}, {"origin", origin}, {"rows", rows}});
}

BQUAD_INLINE SharedPrior load_tones_prior(const Record& record, const Loading& loading) {
  const Index dimension = loading.measure.dimension;
  return tones_prior(record["frequencies"].matrix(Record::any_size, dimension),
                     record["origin"].numbers(dimension),
                     record["rows"].index(tuning::tone_rows + 1));
}

}  // namespace bquad::detail
