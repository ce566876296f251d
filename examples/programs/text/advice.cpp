#include "text/advice.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace programs {
namespace {

/// The first that matches is taken.
const std::vector<std::pair<std::string_view, std::string_view>>& translations() {
  static const std::vector<std::pair<std::string_view, std::string_view>> all{
      {"Raise max_steps, or try", "Try"},
      {"use fewer samples", "use another --method"},
      {"more samples or another operator", "or another --method"},
      {"Cholesky or Rff with no total_variation", "--method cholesky"},
      {"with nothing fixed, or more noise", "with some noise"},
      {"use Uniform", "use uniform(a,b)"},
      {"as Moments", "with mean= and sd="},
      {"rank_correlation", "the matrix of --correlation"},
      {"memory_budget", "--memory-budget"},
      {"noise_variance", "--noise-variance"},
      {"total_variation", "--total-variation"},
      {"Automatic", "--method auto"},
      {"Analytic", "--method analytic"},
      {"Separable", "--method separable"},
      {"Fft", "--method fft"},
      {"MonteCarlo", "--method mc"},
      {"QuasiMonteCarlo", "--method qmc"},
      {"SparseSpectrum", "--method ssbq"},
      {"Nystrom", "--method nystrom"},
      {"Equispaced", "--method equispaced"},
      {"Cholesky", "--method cholesky"},
      {"Rff", "--method rff"},
      {"Ciq", "--method ciq"},
      {"PreconditionedCiq", "--method pciq"},
      {"Nufft", "--method nufft"}};
  return all;
}

/// A file's name has dots and slashes within it.
bool ends_word(std::string_view rest) {
  rest.remove_prefix(rest.starts_with('.') ? 1 : 0);
  return rest.empty() || std::string_view(" ,;)").find(rest[0]) != std::string_view::npos;
}

}  // namespace

std::string in_flags(const std::string& message) {
  std::string result;
  for (std::string_view rest = message; !rest.empty();) {
    const auto found =
        std::find_if(translations().begin(), translations().end(), [&](const auto& each) {
          return rest.starts_with(each.first) && ends_word(rest.substr(each.first.size()));
        });
    if (found != translations().end()) {
      result += found->second;
      rest.remove_prefix(found->first.size());
    }
    const std::size_t closing =
        rest.find_first_of("\"'") == 0 ? std::min(rest.find(rest[0], 1), rest.size()) : 0;
    const std::size_t next = std::min(rest.find_first_of(" (", closing), rest.size() - 1) + 1;
    result += rest.substr(0, next);
    rest.remove_prefix(next);
  }
  return result;
}

}  // namespace programs
