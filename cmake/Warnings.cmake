option(CLTRACE_WERROR "Treat warnings in the source as errors" OFF)

function(cltrace_strict_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2
    ${CLTRACE_PLATFORM_WARNINGS}
    $<$<BOOL:${CLTRACE_WERROR}>:-Werror>)
endfunction()
