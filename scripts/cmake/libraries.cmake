# The shared and the static library, from profkit_objects. Each shows its user only the public functions.
add_library(profkit SHARED $<TARGET_OBJECTS:profkit_objects>)
add_library(profkit::profkit ALIAS profkit)
set_target_properties(profkit PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(APPLE) # where libelf is an archive, whose names would be exported too
    target_link_options(profkit PRIVATE LINKER:-exported_symbol,_pk_*)
else()
    set(version_script ${PROJECT_SOURCE_DIR}/lib/libprofkit.map)
    target_link_options(profkit PRIVATE LINKER:--version-script=${version_script} LINKER:--as-needed)
    set_target_properties(profkit PROPERTIES LINK_DEPENDS ${version_script})
endif()

# In an archive, hidden names would still clash with a host's own. So the objects are linked into one, in which those
# names are made local; Apple's linker does that unasked. It takes machine code, and hence no link-time optimisation.
target_compile_options(profkit_objects PRIVATE -fno-lto)
set(whole_library ${PROJECT_BINARY_DIR}/libprofkit.o)
if(APPLE) # its linker must be told the architecture and the platform, which the compiler does
    set(linker ${CMAKE_C_COMPILER} -nostdlib)
    foreach(architecture IN LISTS CMAKE_OSX_ARCHITECTURES)
        list(APPEND linker -arch ${architecture})
    endforeach()
    if(CMAKE_OSX_DEPLOYMENT_TARGET)
        list(APPEND linker -mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET})
    endif()
    set(localize)
else()
    set(linker ${CMAKE_LINKER})
    set(localize COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole_library})
endif()
add_custom_command(OUTPUT ${whole_library} DEPENDS profkit_objects $<TARGET_OBJECTS:profkit_objects>
    COMMAND ${linker} -r -o ${whole_library} $<TARGET_OBJECTS:profkit_objects>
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
