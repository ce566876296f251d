# The reports as web pages. The Python package shows them too, so they need no library but ours.
set(sources advice fields dates coding digits answers result axis svg plot question_plots html
  html_report corner_plot evidence_page)
list(TRANSFORM sources REPLACE "(.+)" "${CMAKE_CURRENT_LIST_DIR}/\\1.cpp")
add_library(bquad_pages STATIC ${sources})
set_target_properties(bquad_pages PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON)
# They must see a NaN in a table.
target_compile_options(bquad_pages PRIVATE ${BQUAD_IEEE_FLAGS} $<$<BOOL:${MSVC}>:/utf-8>
  $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_include_directories(bquad_pages PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(bquad_pages PUBLIC bquad_own)
