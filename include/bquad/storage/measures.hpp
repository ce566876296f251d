#pragma once

#include <bquad/ensemble/records/record.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad::detail {

/// A user's own marginal or measure is only marked as that. A few of its points are kept, by which
/// it is known again.
Record measure_record(const AnyMeasure& measure);

/// `given` may be null, unless the measure is the user's own. Throws `std::invalid_argument` if it
/// is not the one that was saved.
AnyMeasure load_measure(const Record& record, const AnyMeasure* given);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/measures.ipp>
#endif
