# Shows scenarios what the decoder's model holds.
add_executable(probe_commands commands.c)
target_link_libraries(probe_commands PRIVATE cltrace_decoder)
cltrace_strict_warnings(probe_commands)
