include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_DATADIR}/cmake/bquad)
install(DIRECTORY include/bquad TYPE INCLUDE COMPONENT library)
install(FILES LICENSE README.md TYPE DOC COMPONENT library)
install(DIRECTORY docs TYPE DOC COMPONENT library)

configure_package_config_file(.cmake/bquadConfig.cmake.in bquadConfig.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# A program written against one release works with every later one.
write_basic_package_version_file(bquadConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/bquadConfig.cmake ${PROJECT_BINARY_DIR}/bquadConfigVersion.cmake
  .cmake/compiled.cmake .cmake/dependencies.cmake DESTINATION ${config_dir} COMPONENT library)

# pkg-config cannot look for optional libraries, so its file has those found here.
get_target_property(linked bquad::dependencies INTERFACE_LINK_LIBRARIES)
if(OpenMP::OpenMP_CXX IN_LIST linked)
  string(APPEND pc_cflags " -fopenmp")
  string(APPEND pc_libs " -fopenmp")
endif()
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(.cmake/bquad.pc.in bquad.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/bquad.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig COMPONENT library)

if(BQUAD_PROGRAMS)
  install(TARGETS bquad-integrate bquad-sample bquad-suggest COMPONENT programs)
  if(TARGET bquad_gpu)
    install(TARGETS bquad_gpu DESTINATION ${CMAKE_INSTALL_LIBDIR}/bquad COMPONENT programs)
  endif()
  if(BQUAD_RUNNER)
    install(TARGETS bquad-run COMPONENT programs)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The bquad authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ${BQUAD_PROGRAMS})
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4), libfftw3-dev, libboost-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libxsimd-dev")
  include(CPack)
endif()
