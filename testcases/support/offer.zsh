# Types a command line and a tab into an interactive zsh, and prints the screen. The completion
# under test is in the current folder.
cat >.zshrc <<'RC'
stty rows 200 cols 200
LISTMAX=999
fpath=($PWD $fpath)
autoload compinit && compinit -u -D
offer() { zle expand-or-complete; zle -R; print finished }
zle -N offer
bindkey '^I' offer
PS1='ready '
RC
zmodload zsh/zpty
zpty shell 'TERM=vt100 ZDOTDIR=$PWD zsh -di'
zpty -r shell screen '*ready*'
zpty -wn shell "$1"$'\t'
zpty -r shell screen '*finished*'
print -r -- ${screen//$'\0'}
zpty -d shell
