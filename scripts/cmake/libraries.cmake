# The shared and the static library, from profkit_objects. Each shows its user only the public functions.
add_library(profkit SHARED $<TARGET_OBJECTS:profkit_objects>)
add_library(profkit::profkit ALIAS profkit)
set_target_properties(profkit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(NOT APPLE)
    set(version_script ${PROJECT_SOURCE_DIR}/lib/libprofkit.map)
    target_link_options(profkit PRIVATE LINKER:--version-script=${version_script} LINKER:--as-needed)
    set_target_properties(profkit PROPERTIES LINK_DEPENDS ${version_script})
endif()

# In an archive, hidden names would still clash with a host's own. So the objects are linked into one, in which those
# names are made local; Apple's linker does that unasked. It takes machine code, and hence no link-time optimisation.
target_compile_options(profkit_objects PRIVATE -fno-lto)
set(whole_library ${PROJECT_BINARY_DIR}/libprofkit.o)
if(NOT APPLE)
    set(localize COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole_library})
endif()
add_custom_command(OUTPUT ${whole_library} DEPENDS profkit_objects $<TARGET_OBJECTS:profkit_objects>
    COMMAND ${CMAKE_LINKER} -r -o ${whole_library} $<TARGET_OBJECTS:profkit_objects>
    ${localize}
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(profkit_static STATIC ${whole_library})
add_library(profkit::profkit_static ALIAS profkit_static)
set_target_properties(profkit_static PROPERTIES OUTPUT_NAME profkit LINKER_LANGUAGE C)

foreach(library profkit profkit_static)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE "$<BUILD_INTERFACE:${PROFKIT_LIBRARIES}>")
endforeach()

# A project that finds the installed package lacks the targets in PROFKIT_LIBRARIES, so it gets plain flags.
target_link_libraries(profkit_static INTERFACE "$<INSTALL_INTERFACE:${PROFKIT_STATIC_FLAGS}>")
