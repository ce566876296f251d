#include <bquad/save.hpp>
#include <bquad/storage/measures.hpp>
#include <fstream>
#include <sstream>

#include "fuzz/target.hpp"

namespace fuzz::saved_fit {
namespace {

std::string stored(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(BQUAD_SOURCE_DIR "/tests/data/fits/" + name + ".bquad").rdbuf();
  return text.str();
}

/// It passes over the checksum, or no changed member would ever be used.
bquad::Surrogate opened(const std::string& text) {
  constexpr std::size_t budget = std::size_t{1} << 26U;
  std::istringstream stream(text);
  const bquad::detail::Record file = bquad::detail::read_record(stream);
  const bquad::detail::Record& fit = bquad::detail::content_of(file, "surrogate");
  return bquad::Surrogate(bquad::detail::load_stored_model(
      fit, bquad::detail::load_measure(fit["measure"], nullptr), budget));
}

bool check(const std::string& input) {
  std::optional<bquad::Surrogate> fit;
  try {
    fit = opened(input);
    static_cast<void>(fit->leave_one_out());
  } catch (const std::invalid_argument&) {
    return false;
  } catch (const bquad::OverBudget&) {
    return false;
  } catch (const std::runtime_error&) {  // changed numbers may leave a matrix with no factor
    return false;
  }
  expect(fit->x().rows() == fit->y().size(), "each row has a value");
  std::ostringstream saved;
  bquad::save(*fit, saved);
  const bquad::Surrogate again = opened(saved.str());
  expect(again.integral().mean == fit->integral().mean && again.y() == fit->y(),
         "it is the same when it is saved again");
  return true;
}

const Target target("saved_fit", check,
                    {stored("kernel"), stored("polynomial"), stored("gradients"),
                     stored("nystrom")},
                    {",", "[", "]", "[]", "{}", "null", "-", "0", "1", "e9", "e-300", "\"rbf\"",
                     ",1"});

}  // namespace
}  // namespace fuzz::saved_fit
