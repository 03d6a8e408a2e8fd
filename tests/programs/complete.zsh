# usage: zsh -f complete.zsh FOLDER LINE
# Types the line into an interactive zsh with FOLDER's completions, and prints the choices it lists.
zmodload zsh/zpty
export FOLDER=$1 TERM=dumb
zpty shell zsh -f -i
zpty -w shell 'fpath=($FOLDER $fpath); autoload compinit; compinit -u -d ./zcompdump'
# Printable keys, since the terminal acts on control keys that arrive before the prompt.
zpty -w shell 'stty columns 200 rows 200; bindkey % list-choices @ kill-whole-line; LISTMAX=1000'
zpty -w shell "$2%@exit"
zpty -r shell
