#pragma once

// Runs that ended well before any result could be read. A note in each one's folder lets its output
// be read later, by another --output.

#include "runner/records/runs_table.hpp"

namespace programs {

void note_unread(const RunRecord& run, const std::vector<Coding>& codings,
                 const std::vector<std::string>& inputs, const RunsTable& table);

/// Those that have these inputs. They have no values.
std::vector<RunRecord> unread_runs(std::vector<Coding> codings,
                                   const std::vector<std::string>& inputs, const RunsTable& table);

void forget_unread(const RunRecord& run, const RunsTable& table);

}  // namespace programs
