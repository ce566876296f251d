#pragma once

// The rows and the options that a fit was given, from which any release can fit again.

#include <bquad/ensemble/records/record.hpp>
#include <bquad/ensemble/table.hpp>

namespace bquad::detail {

/// All but the progress callback and the device.
Record table_record(const Table& table, const Settings& settings);

struct GivenTable {
  Matrix x;
  Vector y;
  IntegrateOptions options;
};

/// Its budget is the less of its own and this.
GivenTable load_table(const Record& record, Index dimension, std::size_t memory_budget);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/tables.ipp>
#endif
