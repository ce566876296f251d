# A parent project may export a library that links ours only if ours are in an export set too. This
# one just gives them the names that find_package(bquad) provides, and is never installed.

install(TARGETS bquad EXPORT bquad_names)
foreach(part IN ITEMS compiled mpi cuda)
  if(TARGET bquad_${part})
    set_target_properties(bquad_${part} PROPERTIES EXPORT_NAME ${part})
    install(TARGETS bquad_${part} EXPORT bquad_names ARCHIVE COMPONENT bquad_names EXCLUDE_FROM_ALL)
  endif()
endforeach()
install(EXPORT bquad_names NAMESPACE bquad:: DESTINATION unused COMPONENT bquad_names EXCLUDE_FROM_ALL)
export(EXPORT bquad_names NAMESPACE bquad::)
