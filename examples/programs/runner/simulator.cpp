#include "runner/simulator.hpp"

namespace programs {

std::optional<double> last_number(std::string_view text) {
  constexpr std::string_view between = " \t\r\n=:,;()[]{}<>|\"'";
  while (!text.empty()) {
    const std::size_t start = text.find_last_of(between) + 1;
    std::string_view word = text.substr(start);
    word.remove_suffix(word.ends_with('.') ? 1 : 0);
    if (const std::optional<double> number = parse_number(word)) {
      return number;
    }
    text = text.substr(0, start - std::min<std::size_t>(start, 1));
  }
  return std::nullopt;
}

}  // namespace programs
