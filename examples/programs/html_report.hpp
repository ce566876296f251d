#pragma once

#include "result.hpp"

namespace programs {

/// One page that needs no other file. `measure` is null unless the inputs are independent, with a
/// probability measure.
std::string html_report(const std::vector<Result>& results, const IntegrateJob& job,
                        const bquad::Independent* measure);

}  // namespace programs
