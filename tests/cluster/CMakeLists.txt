# These drive real clusters from the system's Python, which is the one that has its pyzmq.
file(GLOB scripts CONFIGURE_DEPENDS "test_*.py")
if(LAZZI_SANITIZE)
    # These check documents, packaging and other languages' clients, by paths that the rest cover.
    list(FILTER scripts EXCLUDE REGEX
        "test_(dependencies|deployment|engines|help|installed|manual|reference)\\.py$")
endif()
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME cluster_${name} COMMAND /usr/bin/python3 -B "${script}")
    set_tests_properties(cluster_${name} PROPERTIES
        ENVIRONMENT "LAZZI=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lazzi")
endforeach()
