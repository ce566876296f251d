#pragma once

#include "report/result.hpp"

namespace programs {

/// The part of a web page that says how the inputs vary.
std::string law_section(const InputLaw& law, const std::vector<std::string>& inputs);

}  // namespace programs
