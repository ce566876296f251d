# Usage: bquad_add_unit(TARGET SOURCES...). One translation unit, so that headers are compiled once.
function(bquad_add_unit target)
  list(TRANSFORM ARGN REPLACE "(.+)" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\1.cpp" OUTPUT_VARIABLE sources)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # They must see a NaN in a table.
  target_compile_options(${target} PRIVATE ${BQUAD_IEEE_FLAGS} $<$<BOOL:${MSVC}>:/utf-8>)
endfunction()

# The reports as web pages. The Python package shows them too, so they need no library but ours.
add_library(bquad_pages STATIC)
bquad_add_unit(bquad_pages text/advice table/fields table/date_text table/coding text/digits text/printable
  region/compass report/answers report/yield report/law_section
  report/curve/curve report/curve/curve_text report/curve/curve_plots
  report/result report/plots/axis report/plots/svg report/plots/plot report/plots/question_plots
  report/html report/html_report report/plots/corner_plot report/evidence_page)
set_target_properties(bquad_pages PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(bquad_pages PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_include_directories(bquad_pages PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(bquad_pages PUBLIC bquad_own)
