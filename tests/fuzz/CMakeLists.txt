# A target is a file that defines fuzz_one. `run` builds them with libFuzzer; an ordinary build gives each a
# main that replays its folder under inputs/, where all that fuzzing has found is kept.
option(SCHEELITE_FUZZ "Link the fuzz targets with libFuzzer" OFF)

function(fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzz "" "" "LIBRARIES")
  add_executable(fuzz_${name} ${name}.c fuzz.c ${fuzz_UNPARSED_ARGUMENTS})
  target_link_libraries(fuzz_${name} ${fuzz_LIBRARIES} scheelite)
  target_compile_definitions(fuzz_${name} PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  if(SCHEELITE_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
    scheelite_test(${name} COMMAND $<TARGET_FILE:fuzz_${name}> ${inputs})
  endif()
endfunction()

fuzz_target(assembly ../asm/round_trip.c LIBRARIES asm_core)
fuzz_target(image LIBRARIES asm_core)
fuzz_target(map ../asm/round_trip.c LIBRARIES asm_core)
fuzz_target(data)
fuzz_target(rows LIBRARIES testrc_core)
