#pragma once

#include <bquad/analysis/functions/draw_sketch.hpp>
#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/functions/member_mixture.hpp>
#include <memory>

namespace bquad::detail {

/// Another output of the same rows, whose errors this one's follow.
struct ErrorLeader {
  SharedFunction function{};
  double correlation = 0;
};

/// A fit of its own. Each part is found when it is first needed.
class EnsembleFunction final : public FittedFunction {
 public:
  /// Fits with different `streams` have independent draws. The scenario, if given, is the fit's
  /// own.
  explicit EnsembleFunction(FittedModel model, Index streams = 0, SharedScenario scenario = {},
                            ErrorLeader leader = {});

  /// The same fit in another scenario.
  EnsembleFunction(const EnsembleFunction& base, SharedScenario scenario);

  [[nodiscard]] const Matrix& x() const override { return model_->x; }
  [[nodiscard]] const Vector& y() const override { return model_->y; }
  [[nodiscard]] const Table& table() const override { return ensemble().table(); }
  [[nodiscard]] const Settings& settings() const override { return ensemble().settings(); }
  [[nodiscard]] Index row_count() const override { return ensemble().integral().n; }
  [[nodiscard]] const FitSummary& fit() const override { return ensemble().fit(); }
  [[nodiscard]] BQUAD_INLINE bool has_stated_noise() const override;
  [[nodiscard]] bool is_fair_sample() const override { return is_own_ && is_fair_(); }
  [[nodiscard]] const FittedModel* model() const override { return model_.get(); }
  [[nodiscard]] bool is_own_fit() const override { return is_own_; }

  [[nodiscard]] const Scenario& scenario() const override { return *scenario_(); }
  [[nodiscard]] BQUAD_INLINE SharedFunction in(SharedScenario other) const override;
  [[nodiscard]] Estimate integral(bool /*with_scatter*/) const override { return integral_(); }
  [[nodiscard]] BQUAD_INLINE std::vector<Warning> warnings() const override;

  [[nodiscard]] BQUAD_INLINE Vector predicted_mean(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Prediction held_out(const std::vector<Index>& places) const override;
  [[nodiscard]] Prediction leave_one_out() const override { return ensemble().leave_one_out(); }
  [[nodiscard]] BQUAD_INLINE Draws sample(const Points& points,
                                          const DrawRequest& request) const override;
  [[nodiscard]] BQUAD_INLINE Interval range() const override;

  [[nodiscard]] BQUAD_INLINE Vector mean_at(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Matrix draw(Index batch, const Points& points,
                                         Index stream) const override;
  [[nodiscard]] const Vector& weights() const override { return own_draws_()->weights(); }
  [[nodiscard]] BQUAD_INLINE const Vector& dissent_weights() const override;
  [[nodiscard]] BQUAD_INLINE Index affordable_points(Index evaluations) const override;
  [[nodiscard]] BQUAD_INLINE Matrix mean_variance_shares() const override;
  [[nodiscard]] const Plateau* plateau() const override { return own_draws_()->plateau(); }
  [[nodiscard]] BQUAD_INLINE Matrix mean_errors(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Index shared_points() const override;
  [[nodiscard]] BQUAD_INLINE Matrix draw_for_tail(Index batch, const Points& points) const override;

 private:
  [[nodiscard]] bool is_sketched() const;
  [[nodiscard]] std::shared_ptr<const DrawSketch> make_sketch() const;

  /// Mixes the leader's errors into draws about `centre`, and keeps their size at each point.
  void follow_leader(Matrix& draws, const Vector& centre, const Points& points,
                     const DrawRequest& request) const;

  [[nodiscard]] const Ensemble& ensemble() const { return *model_->ensemble(); }
  [[nodiscard]] Estimate integral_in_scenario() const;
  [[nodiscard]] std::shared_ptr<const FunctionDraws> draws_in_scenario() const;

  // These serve every scenario.
  std::shared_ptr<const FittedModel> model_;
  Index streams_;
  Lazy<bool> is_fair_;
  Lazy<std::shared_ptr<const MemberMixture>> mixture_;
  Lazy<std::shared_ptr<const FunctionDraws>> own_draws_;

  bool is_own_;
  ErrorLeader leader_;
  Lazy<SharedScenario> scenario_;
  Lazy<Estimate> integral_;
  Lazy<std::shared_ptr<const FunctionDraws>> draws_;
  Lazy<std::shared_ptr<const DrawSketch>> sketch_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/ensemble_function.ipp>
#endif
