#pragma once

namespace bquad {

/// The release, as "major.minor.patch". CMakeLists.txt reads it from here.
inline constexpr const char* version = "0.2.0";

}  // namespace bquad
