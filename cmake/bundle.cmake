# Joins an ES module and those that it imports from its folder into one file:
#
#     cmake -DENTRY=folder/main.js -DOUTPUT=main.js -P bundle.cmake
#
# It needs no Node.js and, unlike esbuild, keeps the comments, which hold the types. In return the modules share one
# scope: top-level names differ, no import is renamed, and every module spells an import of a package alike.
# ENTRY holds only a comment and lines of the form `export { a, b } from './module.js';`.

cmake_minimum_required(VERSION 3.22)

set(names "{[A-Za-z0-9_, \n]+}")
set(own_module "from '\\./([a-z_]+\\.js)'")
set(package_import "\n(// @ts-[^\n]*\n)?(/\\*\\* @)?import [^\n]* from '[^.][^\n]*")

# Appends the modules that `text` needs to `code`, each after those that it needs. Their imports of packages go to
# `imports`.
function(add_modules_of text)
    string(REGEX MATCHALL "\n(import|export) ${names} ${own_module}" statements "${text}")
    foreach(statement IN LISTS statements)
        string(REGEX MATCH "${own_module}" _ "${statement}")
        set(file ${CMAKE_MATCH_1})
        if(file IN_LIST added)
            continue()
        endif()
        list(APPEND added ${file})
        file(READ ${folder}/${file} module)
        string(PREPEND module "\n")
        add_modules_of("${module}")

        while(module MATCHES "${package_import}")
            set(import "${CMAKE_MATCH_0}")
            string(REPLACE "${import}" "" module "${module}")
            string(FIND "${imports}" "${import}" known)
            if(known EQUAL -1)
                string(APPEND imports "${import}")
            endif()
        endwhile()
        string(REGEX REPLACE "\n(/\\*\\* @)?import ${names} ${own_module}[^\n]*" "" module "${module}")
        string(REGEX REPLACE "\nexport (async|class|const|function) " "\n\\1 " module "${module}")
        if(module MATCHES "\n(import|export) [^\n]*|[^\n]*from '\\.[^\n]*")
            message(FATAL_ERROR "${folder}/${file}: this cannot be bundled: ${CMAKE_MATCH_0}")
        endif()
        string(STRIP "${module}" module)
        string(APPEND code "\n// ---- ${file}\n\n${module}\n")
    endforeach()
    foreach(result added code imports)
        set(${result} "${${result}}" PARENT_SCOPE)
    endforeach()
endfunction()

cmake_path(GET ENTRY PARENT_PATH folder)
file(READ ${ENTRY} entry)
add_modules_of("${entry}")
string(REGEX MATCH "^(//[^\n]*\n)*" heading "${entry}")
string(REPLACE "${heading}" "" exports "${entry}")
string(REGEX REPLACE " ${own_module}" "" exports "${exports}")
file(WRITE ${OUTPUT} "${heading}${imports}\n${exports}${code}")
