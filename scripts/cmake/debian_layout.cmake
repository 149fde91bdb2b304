# Run by cpack on the staged files, to move them to where Debian's programs look.
if(CPACK_GENERATOR STREQUAL DEB)
    file(GLOB_RECURSE completions ${CPACK_TEMPORARY_DIRECTORY}/*/_profkit)
    cmake_path(GET completions PARENT_PATH directory)
    cmake_path(REPLACE_FILENAME directory vendor-completions OUTPUT_VARIABLE vendor_directory)
    file(RENAME ${directory} ${vendor_directory})
endif()
