#include <bquad/numerics/decision_tree.hpp>

#include "support/testing.hpp"

TEST_CASE("a decision tree fits every row, and knows a box", "[numerics]") {
  bq::Random random(GENERATE(1U, 2U, 3U));
  const Matrix x = random.uniforms(600, 4);
  for (const bool box : {true, false}) {
    std::vector<bool> labels(x.rows());
    for (Index row = 0; row < x.rows(); ++row) {
      labels[row] = box ? x.row(row).maxCoeff() < 0.45 : x.row(row).sum() < 1.4;
    }
    detail::DecisionTree tree(x, labels, detail::random_subset(x.rows(), x.rows(), 0));
    tree.redraw_thresholds(random);
    Index wrong = 0;
    for (Index row = 0; row < x.rows(); ++row) {
      wrong += tree.classify(x, row) == labels[row] ? 0 : 1;
    }
    CHECK(wrong == 0);
    CHECK((tree.size() == 9) == box);  // one cut on each axis
  }
}
