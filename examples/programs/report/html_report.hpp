#pragma once

#include "report/result.hpp"

namespace programs {

/// One page that needs no other file.
std::string html_report(const Findings& findings, const IntegrateJob& job);

}  // namespace programs
