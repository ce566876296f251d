#pragma once

#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/ensemble/records/record.hpp>

namespace bquad::detail {

Record map_record(const InputMap& map);

/// `measure` is the user's.
SharedMap load_map(const Record& record, const AnyMeasure& measure);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/records/maps.ipp>
#endif
