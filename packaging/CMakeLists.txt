# The man page and the completions, filled in from the tool's own tables of commands and options.
add_executable(fill_template fill_template.c man.c completions.c
  "$<FILTER:$<TARGET_OBJECTS:cltrace_tool>,EXCLUDE,/main\\.c\\.o$>")
add_dependencies(fill_template cltrace_tool)
target_link_libraries(fill_template PRIVATE $<TARGET_PROPERTY:cltrace_tool,LINK_LIBRARIES>)
cltrace_strict_warnings(fill_template)

function(install_filled template name destination)
  add_custom_command(OUTPUT ${name}
    COMMAND fill_template "${CMAKE_CURRENT_SOURCE_DIR}/${template}" ${name}
    DEPENDS fill_template ${template}
    VERBATIM)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}" DESTINATION "${destination}" ${ARGN})
endfunction()

# Under /usr, Debian's zsh looks in a folder of its own. The prefix is final only when installing.
install(CODE [[
  set(zsh_folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$" AND EXISTS /etc/debian_version)
    set(zsh_folder vendor-completions)
  endif()
]])

install_filled(manual.roff cltrace.1 "${CMAKE_INSTALL_MANDIR}/man1")
install_filled(completion.bash cltrace.bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
  RENAME cltrace)
install_filled(completion.zsh _cltrace "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_folder}")
add_custom_target(manual_and_completions ALL DEPENDS cltrace.1 cltrace.bash _cltrace)
