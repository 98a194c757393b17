# Types a command line and a tab into an interactive zsh, and prints the screen. The completion
# under test is in the current folder.
zmodload zsh/zpty
zpty shell TERM=vt100 zsh -fi
zpty -w shell 'stty rows 200 cols 200; fpath+=($PWD); autoload compinit; compinit -uD; LISTMAX=999'
zpty -w shell 'show() { zle expand-or-complete; zle -R; print "finish"ed }; zle -N show'
zpty -w shell 'bindkey "^I" show; print "read"y'
zpty -r shell screen '*ready*'
zpty -wn shell "$1"$'\t'
zpty -r shell screen '*finished*'
print -r -- $screen
zpty -d shell
