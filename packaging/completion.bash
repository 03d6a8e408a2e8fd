# shellcheck shell=bash
# Completion of cltrace's commands and options for bash.

_cltrace_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_cltrace() {
    local commands switches path_options word_options runs_program at word
    local awaited='' options_ended=0
    COMPREPLY=()
    # @bash_commands@
    if ((COMP_CWORD == 1)); then
        compopt +o default 2>/dev/null
        _cltrace_offer -W "$commands --help --version"
        return
    fi
    case ${COMP_WORDS[1]} in
    # @bash_cases@
    esac

    for ((at = 2; at < COMP_CWORD; at++)); do
        word=${COMP_WORDS[at]}
        if [[ $word == [=:] ]]; then
            # Bash splits --inject=A:B into five words.
            awaited=${awaited:-word}
        elif [[ $awaited ]]; then
            awaited=''
        elif [[ $path_options == *" $word "* ]]; then
            awaited=path
        elif [[ $word_options == *" $word "* ]]; then
            awaited=word
        elif [[ $word == -- ]]; then
            options_ended=1
        elif [[ $word != -* ]] && ((runs_program)); then
            return
        fi
    done

    # Where nothing is offered, bash offers file names.
    word=${COMP_WORDS[COMP_CWORD]}
    if [[ $awaited == word ]]; then
        compopt +o default 2>/dev/null
    elif [[ $awaited ]]; then
        return
    elif [[ $word == -* ]] && ((!options_ended)); then
        _cltrace_offer -W "$switches $path_options $word_options --help"
    elif [[ $word != */* ]] && ((runs_program)); then
        _cltrace_offer -c
    fi
}

complete -o default -F _cltrace cltrace
