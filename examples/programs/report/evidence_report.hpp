#pragma once

// A model's evidence and posterior, as text, JSON and a web page.

#include <bquad/active/evidence.hpp>

#include "jobs/jobs.hpp"

namespace programs {

/// Enough for a mean to a hundredth of an sd.
inline constexpr Index posterior_draws = 10'000;

struct EvidenceResult {
  std::string target;
  std::vector<std::string> inputs;
  std::vector<Coding> codings;
  /// With the program's own warnings too.
  bquad::Estimate estimate;
  Index skipped = 0;
  Matrix draws;
  /// The region of the prior, if it is on the sphere.
  std::optional<bquad::Region> sphere{};
};

std::string evidence_text(const EvidenceResult& result);
std::string evidence_json(const EvidenceResult& result);
std::string evidence_html(const EvidenceResult& result, const IntegrateJob& job);

}  // namespace programs
