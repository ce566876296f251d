#pragma once

#include "report/result.hpp"

namespace programs {

/// Rows of text, of which the first is the header.
using TextRows = std::vector<std::vector<std::string>>;

/// A row for each output: its mean, and the answers about its distribution.
TextRows curve_rows(const Findings& findings, const std::vector<Answers>& answers);

/// Those rows and any shares of the variance, in aligned columns.
std::string curve_text(const Findings& findings, const std::vector<Answers>& answers);

}  // namespace programs
