# shellcheck shell=bash
# Completion for clvet in bash. Commands, options and rules come from clvet's own help.

_clvet() {
  local clvet=$1 word=$2 option=$3 words='' head=''
  # bash splits --format=json into three words.
  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$clvet" --help | awk '/^  [a-z]/ { print $1 }')"
  elif [[ $word == -* ]]; then
    words=$("$clvet" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -nE 's/^  (-., )?(--[a-zA-Z0-9-]+).*/\2/p')
  else
    local value
    value=$("$clvet" "${COMP_WORDS[1]}" --help 2>/dev/null |
      awk -F '[ ,=]+' -v option="$option" '$2 == option { print $3 }')
    if [[ $value == RULE || ${COMP_WORDS[1]} == explain ]]; then
      head=${word%"${word##*,}"}
      words=$("$clvet" explain | awk '/^[a-z]/ { print $1 }')
    elif [[ $value == *'|'* ]]; then
      words=${value//|/ }
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${word#"$head"}")
}

complete -o default -F _clvet clvet
