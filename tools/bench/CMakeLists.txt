# Each bench_NAME.c is a program, build/bin/bench_NAME.
file(GLOB programs CONFIGURE_DEPENDS "bench_*.c")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL "${program}" measure.c)
    target_link_libraries(${name} PRIVATE
        lz_argument
        lz_base
        lz_mind
        lz_host
        lz_planner
        lz_map
        lz_perception
        lz_tactics
        m)
    list(APPEND benchmarks ${name})
endforeach()
target_link_libraries(bench_client PRIVATE lazzi_shared)
add_custom_target(benchmarks DEPENDS ${benchmarks})
