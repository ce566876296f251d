#include <algorithm>
#include <bquad/bquad.hpp>

namespace outside {

struct RandomWalk {
  double operator()(const Eigen::VectorXd& a, const Eigen::VectorXd& b) const {
    return std::min(a[0], b[0]);
  }
};

struct UnitInterval {
  [[nodiscard]] static bquad::Index dimension() { return 1; }
  [[nodiscard]] static Eigen::VectorXd from_unit_cube(const Eigen::VectorXd& u) { return u; }
};

struct ByHand {
  struct Means {
    [[nodiscard]] static Eigen::VectorXd at(const Eigen::MatrixXd& t) {
      return t - t.cwiseAbs2() / 2;
    }
    [[nodiscard]] static double total() { return 1.0 / 3; }
    [[nodiscard]] static double error() { return 1e-15; }
  };
  [[nodiscard]] static Means embed(const RandomWalk& /*kernel*/, const UnitInterval& /*measure*/) {
    return {};
  }
};

}  // namespace outside

/// The integral of t^2 over [0, 1], which these types make the trapezoid rule.
double mean_by_own_types() {
  const Eigen::VectorXd t = Eigen::VectorXd::LinSpaced(20, 0.05, 1);
  return bquad::Estimator{outside::RandomWalk{}, outside::UnitInterval{}, outside::ByHand{}}
      .condition(t, t.cwiseAbs2())
      .estimate()
      .mean;
}
