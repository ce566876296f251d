#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// Sums of a kernel over each of several sets of weighted points, however those are held.
class SetSums {
 public:
  SetSums() = default;
  SetSums(const SetSums&) = delete;
  SetSums& operator=(const SetSums&) = delete;
  virtual ~SetSums() = default;

  /// The blend of the sets with these shares, at each point.
  [[nodiscard]] virtual Vector at(const Points& x, const Vector& shares) const = 0;

  /// The double sum over two of the sets, or one.
  [[nodiscard]] virtual double total(Index first, Index second) const = 0;

  /// A bound on the error of a sum whose weights total 1, relative to the kernel's variance.
  [[nodiscard]] virtual double error() const { return 16 * epsilon; }
};

}  // namespace bquad::detail
