#compdef cltrace

local -a subcommands=(
    # @zsh_commands@
)
local -a program=('(-)1:program:_command_names -e' '*::argument:_normal')
local -a arguments=('(- *)'{-h,--help}'[show the help]')

if ((CURRENT == 2)); then
    _arguments $arguments '--version[show the release]' '1:command:{_describe command subcommands}'
    return
fi
shift words
((CURRENT--))
case $words[1] in
# @zsh_cases@
esac
_arguments -s -S $arguments
