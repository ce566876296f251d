#pragma once

#include <algorithm>
#include <atomic>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <cmath>
#include <memory>
#include <string_view>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE double search_share(Index rows) {
  // In searches: the exact solvers take 2 at their full size, and a low-rank one 1 for 10,000 rows.
  const auto n = static_cast<double>(rows);
  return 1 / (1 + 2 * std::pow(std::min(n / tuning::exact_rows, 1.0), 3) + n / 1e4);
}

BQUAD_INLINE Settings paced_by_reports(Settings settings, double end) {
  if (settings.fit.progress) {
    settings.fit.progress = [whole = std::move(settings.fit.progress), end,
                             reports = shared_new<std::atomic<int>>(0)](std::string_view stage,
                                                                        double) {
      constexpr double typical_reports = 400;
      return whole(stage, -end * std::expm1(-++*reports / typical_reports));
    };
  }
  return settings;
}

BQUAD_INLINE Settings paced_between(Settings settings, double start, double end) {
  if (settings.fit.progress) {
    settings.fit.progress = [whole = std::move(settings.fit.progress), start, end,
                             reached = shared_new<std::atomic<double>>(0)](std::string_view stage,
                                                                           double fraction) {
      *reached = std::max(reached->load(), fraction);
      return whole(stage, std::lerp(start, end, reached->load()));
    };
  }
  return settings;
}

}  // namespace bquad::detail
