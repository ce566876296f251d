#pragma once

#include <bquad/models/estimate.hpp>
#include <cstdio>

#include "problems/problem.hpp"

namespace problems {

inline bool holds(const bquad::Estimate& estimate, double truth) {
  const auto [lower, upper] = estimate.interval(0.95);
  return lower <= truth && truth <= upper;
}

/// Errors and interval coverage over repeated trials.
struct Tally {
  std::vector<double> errors;
  std::vector<double> plain_errors;
  std::vector<double> sd_ratios;
  int held = 0;
  int warned = 0;

  void add(const bquad::Estimate& estimate, double baseline, double truth) {
    add_absolute(estimate, baseline, truth, std::abs(truth));
  }

  void add_absolute(const bquad::Estimate& estimate, double baseline, double truth,
                    double unit = 1) {
    errors.push_back(std::abs(estimate.mean - truth) / unit);
    plain_errors.push_back(std::abs(baseline - truth) / unit);
    sd_ratios.push_back(estimate.sd / std::abs(estimate.mean - truth));
    held += holds(estimate, truth) ? 1 : 0;
    warned += estimate.warnings.empty() ? 0 : 1;
  }

  void add(const Tally& other) {
    errors.insert(errors.end(), other.errors.begin(), other.errors.end());
    plain_errors.insert(plain_errors.end(), other.plain_errors.begin(), other.plain_errors.end());
    sd_ratios.insert(sd_ratios.end(), other.sd_ratios.begin(), other.sd_ratios.end());
    held += other.held;
    warned += other.warned;
  }

  static void print_header(const std::string& title, const char* baseline = "plain average") {
    std::printf("\n%-28s %12s %14s %12s %9s %7s\n", title.c_str(), "median error", baseline,
                "95% holds", "sd/error", "warned");
  }

  void print(const std::string& name) const {
    std::printf("%-28s %12.1e %14.1e %7d/%-4zu %9.1f %7d\n", name.c_str(), median(errors),
                median(plain_errors), held, errors.size(), median(sd_ratios), warned);
    std::fflush(stdout);
  }
};

}  // namespace problems
