#pragma once

// --save and --load. The library keeps the fit, and its notes keep what only the programs know.

#include "jobs/table_fit.hpp"

namespace programs {

inline constexpr const char* saved_fit_start = R"({"format":"bquad fit")";

void save_fit(const std::string& path, const Subject& subject, const TableFit& fit);

/// It reads a fit that Python or a C++ program saved too, with whatever names that has.
std::pair<Subject, TableFit> load_fit(const std::string& path);

}  // namespace programs
