#compdef clvet
# Completion for clvet in zsh. Commands, options and rules come from clvet's own help.

local clvet=$words[1] line action rest='*:file:_files'
local -a commands rules specs match mbegin mend
local MATCH MBEGIN MEND

if ((CURRENT == 2)); then
  commands=(${(f)"$($clvet --help | sed -nE 's/^  ([a-z][^ ]*) +/\1:/p')"})
  _describe command commands
  return
fi

rules=(${(f)"$($clvet explain | sed -nE 's/^([a-z][^ ]*) .*/\1/p')"})
for line in ${(f)"$($clvet $words[2] --help 2>/dev/null)"}; do
  [[ $line =~ '^  (-., )?(--[a-zA-Z0-9-]+)(=([^ ]+))? +(.*)' ]] || continue
  case $match[4] in
  '') action= ;;
  RULE*) action=":rule:_sequence compadd - $rules" ;;
  *'|'*) action=":value:(${match[4]//|/ })" ;;
  FILE | FOLDER | PATH) action=':file:_files' ;;
  *) action=":$match[4]: " ;;
  esac
  specs+=("*$match[2]${action:+=}[${match[5]//\]/\\]}]$action")
done
[[ $words[2] == explain ]] && rest="*:rule:($rules)"
shift words
((CURRENT--))
_arguments $specs $rest
