#pragma once

// What a member is, in plain data from which it can be fitted with no search.

#include <bquad/ensemble/members/warp.hpp>
#include <bquad/ensemble/records/record.hpp>
#include <bquad/ensemble/settings.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/models/trends/trend.hpp>
#include <cstdint>
#include <memory>
#include <optional>

namespace bquad::detail {

/// It follows from the number of rows and their noise, and changes the cost alone.
enum class Solver : std::uint8_t { exact, low_rank, vecchia, end };

/// What a family says that the function is like, after the map and the warp.
class Prior {
 public:
  Prior() = default;
  Prior(const Prior&) = delete;
  Prior& operator=(const Prior&) = delete;
  virtual ~Prior() = default;

  /// `measure` is that of the mapped inputs. Throws `Unsupported` if the rows do not suit it.
  [[nodiscard]] virtual std::shared_ptr<const Process> posterior(
      Observations data, const AnyMeasure& measure, Solver solver,
      const Settings& settings) const = 0;

  /// All that its family needs to make it again, with the family's name under "family".
  [[nodiscard]] virtual Record record() const = 0;

  /// Null unless it has a kernel, whose exact solver costs the cube of the rows.
  [[nodiscard]] virtual const Hyperparameters* kernel() const { return nullptr; }

  /// Null unless it has terms whose coefficients are found by least squares.
  [[nodiscard]] virtual const Trend* trend() const { return nullptr; }

  /// Null, unless it should change for these rows, which are more than it was sought on.
  [[nodiscard]] virtual std::shared_ptr<const Prior> revised_for(
      const Observations& /*data*/, const Settings& /*settings*/) const {
    return nullptr;
  }
};

using SharedPrior = std::shared_ptr<const Prior>;

struct Hypothesis {
  SharedMap map;
  Warp warp;
  SharedPrior prior;
  /// If set, the rest describes only the rows off a plateau at this value.
  std::optional<double> plateau{};
  /// The factor by which its sds are known to be too small.
  double optimism = 1;

  [[nodiscard]] const Hyperparameters* kernel() const { return prior->kernel(); }

  /// Whether it is a process in the values themselves.
  [[nodiscard]] bool is_unwarped() const { return !warp.logarithmic && !plateau; }

  [[nodiscard]] Index parameter_count() const {
    const Index terms = prior->trend() != nullptr ? prior->trend()->size() : 0;
    return kernel() != nullptr ? std::ssize(kernel()->kernel.parameters()) : terms;
  }
};

}  // namespace bquad::detail
