# The settings that every target of this project is compiled with.
function(heft_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${target} PRIVATE fmt::fmt Boost::headers)
  # Fused multiply-adds round differently, which would make results depend on the processor.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off
    -fno-semantic-interposition $<$<BOOL:${HEFT_WERROR}>:-Werror>)
  # GCC 12 warns of overlaps that are not there whenever a literal goes into a string (bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  if(HEFT_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${HEFT_SANITIZE} -fno-sanitize-recover=all -g1)
    target_link_options(${target} PRIVATE -fsanitize=${HEFT_SANITIZE})
  endif()
  if(HEFT_SANITIZE MATCHES "thread")
    target_compile_definitions(${target} PRIVATE HEFT_PLAIN_THREADS)
  endif()
endfunction()

# Makes the sources of one folder a target, and a part of the library. Further arguments are the
# libraries that it uses.
function(heft_folder folder)
  string(REPLACE "/" "_" name "heft_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_library(${name} OBJECT ${sources})
  heft_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_sources(heft PRIVATE $<TARGET_OBJECTS:${name}>)
  target_link_libraries(heft PRIVATE fmt::fmt ${ARGN})
endfunction()
