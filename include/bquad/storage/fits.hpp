#pragma once

// A whole fit as a record. docs/saving.md describes it.

#include <bquad/analysis/surrogate.hpp>
#include <bquad/ensemble/records/record.hpp>

namespace bquad::detail {

/// `measure` is its record, or anything that stands in for one that is kept elsewhere.
Record model_record(const FittedModel& model, const Record& measure);

Record surrogate_record(const Surrogate& surrogate);

/// The fit as its members' records give it, whether or not they were changed. Throws
/// `UnknownMember` if this release cannot use them.
FittedModel load_stored_model(const Record& record, const AnyMeasure& measure,
                              std::size_t memory_budget);

/// It fits again if it must, and then warns.
FittedModel load_model(const Record& record, const AnyMeasure& measure, std::size_t memory_budget);

/// `given` is the user's measure, or null.
Surrogate load_surrogate(const Record& record, const AnyMeasure* given, std::size_t memory_budget);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/fits.ipp>
#endif
