# Puts STYLE and SCRIPTS into PAGE, and writes the result to OUTPUT as a C array.
# It runs no program of the target's, so it works when cross-compiling.

file(READ "${PAGE}" page)
file(READ "${STYLE}" style)
set(script "")
foreach(file IN LISTS SCRIPTS)
  file(READ "${file}" text)
  string(APPEND script "\n${text}")
endforeach()
# The modules become one, so their top-level names must all differ.
string(REGEX REPLACE "\nimport [^;]*;" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")

string(REPLACE [[<link rel="stylesheet" href="page.css">]] "<style>\n${style}</style>" page "${page}")
string(REPLACE [[ src="main.js">]] ">${script}" page "${page}")

string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "const unsigned char page_template[] = {\n${bytes}0};\n")
