# The reports as web pages. The Python package shows them too, so they need no library but ours.
set(sources text/advice table/fields table/date_text table/coding text/digits text/printable
  region/compass report/answers report/yield report/law_section
  report/curve/curve report/curve/curve_text report/curve/curve_plots
  report/result report/plots/axis report/plots/svg report/plots/plot report/plots/question_plots
  report/html report/html_report report/plots/corner_plot report/evidence_page)
list(TRANSFORM sources REPLACE "(.+)" "${CMAKE_CURRENT_LIST_DIR}/\\1.cpp")
add_library(bquad_pages STATIC ${sources})
set_target_properties(bquad_pages PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON)
# They must see a NaN in a table.
target_compile_options(bquad_pages PRIVATE ${BQUAD_IEEE_FLAGS} $<$<BOOL:${MSVC}>:/utf-8>
  $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_include_directories(bquad_pages PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(bquad_pages PUBLIC bquad_own)
