# Writes examples.inc and snippets.inc, through which one test compiles and runs the examples and
# every C++ block of the manual.

# A program becomes the function main, returning nothing, of a namespace.
function(bquad_program_in_namespace name code result)
  string(REGEX REPLACE "#include[^\n]*" "" code "${code}")
  string(REPLACE "int main()" "void main()" code "${code}")
  set(${result} "namespace ${name} {\n${code}\n}\n" PARENT_SCOPE)
endfunction()

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
set(text "")
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  file(READ ${example} code)
  bquad_program_in_namespace(example_${name} "${code}" wrapped)
  string(APPEND text "${wrapped}")
endforeach()
file(CONFIGURE OUTPUT examples.inc CONTENT "@text@" @ONLY)

# What a block that is not a whole program may take for granted.
set(preamble [[
const bq::Uniform measure{{0, 0}, {1, 1}};
const bq::Matern52 kernel{0.3};
const auto f = [](const Eigen::VectorXd& point) { return std::sin(3 * point[0]) + point[1]; };
const Eigen::MatrixXd x = bq::sobol_design(measure, 64);
const Eigen::VectorXd y = values(f, x);
]])

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(text "")
set(table "")
set(count 0)
foreach(page IN LISTS pages)
  cmake_path(GET page FILENAME name)
  file(READ ${page} rest)
  string(FIND "${rest}" "```cpp\n" start)
  while(start GREATER_EQUAL 0)
    math(EXPR start "${start} + 7")
    math(EXPR count "${count} + 1")
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} code)
    if(NOT code MATCHES "int main\\(\\)")
      set(code "int main() {\n${preamble}{\n${code}}\n}")
    endif()
    bquad_program_in_namespace(snippet_${count} "${code}" wrapped)
    string(APPEND text "${wrapped}")
    string(APPEND table "{\"${name}\", snippet_${count}::main},\n")
    string(FIND "${rest}" "```cpp\n" start)
  endwhile()
endforeach()
string(APPEND text "const std::vector<std::pair<std::string, void (*)()>> snippets{${table}};\n")
file(CONFIGURE OUTPUT snippets.inc CONTENT "@text@" @ONLY)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples} ${pages})
