#pragma once

// The families of sums of terms, whose coefficients are found by least squares.

#include <bquad/ensemble/members/family.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>
#include <memory>

namespace bquad::detail {

/// `record` is what makes the trend again.
SharedPrior trend_prior(std::shared_ptr<const Trend> trend, Record record);

SharedPrior constant_prior(const AnyMeasure& measure);
SharedPrior polynomial_prior(const std::shared_ptr<const PolynomialTrend>& trend);
SharedPrior load_polynomial_prior(const Record& record, const Loading& loading);

/// As `ToneTrend` takes them.
SharedPrior tones_prior(const Matrix& frequencies, const Vector& origin, Index rows);
SharedPrior load_tones_prior(const Record& record, const Loading& loading);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/trends.ipp>
#endif
