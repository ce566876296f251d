#pragma once

#include <bquad/ensemble/records/record.hpp>
#include <bquad/models/estimate.hpp>
#include <vector>

namespace bquad::detail {

Record warnings_record(const std::vector<Warning>& warnings);
std::vector<Warning> load_warnings(const Record& record);

Record summary_record(const FitSummary& fit);
FitSummary load_summary(const Record& record, Index dimension);

Record estimate_record(const Estimate& estimate);
Estimate load_estimate(const Record& record, Index dimension);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/records/estimates.ipp>
#endif
