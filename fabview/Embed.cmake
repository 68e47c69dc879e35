# A script that folds the files of PAGE into one HTML text, and writes that to OUT as a C string.
# The modules become one, each after those that it imports, so no two may have a top-level name in common.
cmake_policy(VERSION 3.16)

set(import_statement "import {[^}]*} from '\\./([a-z_]+\\.js)';\n")

# Appends a module to `script`, unless it is in `added`.
function(add_module name)
  if(name IN_LIST added)
    return()
  endif()
  list(APPEND added ${name})
  file(READ ${PAGE}/${name} text)
  string(REGEX MATCHALL "'\\./[a-z_]+\\.js'" imports "${text}")
  foreach(import ${imports})
    string(REGEX REPLACE "'(\\./)?" "" import ${import})
    add_module(${import})
  endforeach()
  string(REGEX REPLACE "${import_statement}" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}\n" PARENT_SCOPE)
  set(added ${added} PARENT_SCOPE)
endfunction()

add_module(main.js)
file(READ ${PAGE}/report.html page)
file(READ ${PAGE}/report.css style)
string(REPLACE "<link rel=\"stylesheet\" href=\"report.css\">" "<style>\n${style}</style>" page "${page}")
string(REPLACE "<script type=\"module\" src=\"main.js\">" "<script type=\"module\">\n${script}" page "${page}")

file(WRITE ${OUT}.html "${page}")
file(READ ${OUT}.html bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUT} "const unsigned char page_template[] = {${bytes}0};\n")
