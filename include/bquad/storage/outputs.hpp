#pragma once

// A fit of several outputs as a record. docs/saving.md describes it.

#include <bquad/ensemble/records/record.hpp>
#include <bquad/outputs.hpp>

namespace bquad::detail {

Record outputs_record(const Outputs& outputs);

/// As `load_surrogate`.
Outputs load_several_outputs(const Record& record, const AnyMeasure* given,
                             std::size_t memory_budget);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/outputs.ipp>
#endif
