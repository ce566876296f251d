#pragma once

// What every JSON report has.

#include <bquad/models/estimate.hpp>
#include <nlohmann/json.hpp>

namespace programs {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json);

Json estimate_json(const std::string& target, const std::vector<std::string>& inputs,
                   const bquad::Estimate& estimate, bquad::Index skipped);

Json warnings_json(const std::vector<bquad::Warning>& warnings);

}  // namespace programs
