# Compiles files into a library, so that the program needs nothing beside it. The library gains
#
#     std::span<const EmbeddedFile> q3kiln::<function>();
#
# which it declares in a header of its own. FILES are relative to FOLDER, and are the paths that the list gives.
function(q3kiln_embed target function)
    cmake_parse_arguments(PARSE_ARGV 2 embed "" FOLDER FILES)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cpp)
    list(TRANSFORM embed_FILES PREPEND ${embed_FOLDER}/ OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${source} DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DFUNCTION=${function} -DFOLDER=${embed_FOLDER}
                "-DFILES=${embed_FILES}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${source})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
    set(count 0)
    foreach(file IN LISTS FILES)
        file(READ ${FOLDER}/${file} hex HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
        string(APPEND arrays "const unsigned char kFile${count}[] = {${bytes}0};\n")
        string(APPEND entries
            "        {\"${file}\", {reinterpret_cast<const char*>(kFile${count}), sizeof kFile${count} - 1}},\n")
        math(EXPR count "${count} + 1")
    endforeach()
    file(WRITE ${SOURCE} "#include \"core/embedded_file.h\"\n\nnamespace q3kiln {\n\n${arrays}\n"
        "std::span<const EmbeddedFile> ${FUNCTION}() {\n    static const EmbeddedFile kFiles[] = {\n${entries}    };\n"
        "    return kFiles;\n}\n\n} // namespace q3kiln\n")
endif()
