#include "report/yield.hpp"

#include <algorithm>

namespace programs {

Chance Chance::of(const bquad::Quantity& probability) {
  return {probability.value, probability.interval(0.95)};
}

Chance Chance::complement() const { return {1 - value, {1 - interval.upper, 1 - interval.lower}}; }

QuantityText Chance::shown() const { return {value, interval}; }

std::string LimitAnswer::description() const {
  const std::string from = std::isfinite(range.lower) ? " from " + exact_text(range.lower) : " up";
  return target + from + (std::isfinite(range.upper) ? " to " + exact_text(range.upper) : " up");
}

std::vector<LimitAnswer> Yield::notable_limits() const {
  constexpr std::size_t most_limits_shown = 12;
  std::vector<LimitAnswer> notable = limits;
  if (notable.size() > most_limits_shown) {
    std::ranges::stable_sort(notable, {},
                             [](const LimitAnswer& limit) { return limit.chance.value; });
    notable.resize(most_limits_shown);
  }
  return notable;
}

}  // namespace programs
