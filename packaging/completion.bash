# shellcheck shell=bash
# Completion of jescape for bash. Commands, options and choices come from the program's own help.

# Prints what may follow: _jescape_words PROGRAM COMMAND PREVIOUS CURRENT. With no output, file names are offered.
_jescape_words() {
  if [[ -z $2 ]]; then
    "$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
    echo --help --version
  elif [[ $4 == -* ]]; then
    "$1" "$2" --help | sed -n 's/^  \(-.,\)\?\(--[a-z-]\+\).*/\2/p'
  elif [[ $3 == --format || $3 == --color ]]; then
    "$1" "$2" --help | sed -n "s/^  $3 [A-Z]* *\([^:(]*: \)\?\(.*\) (default.*/\2/p" | tr -d ,
  fi 2>/dev/null
}

_jescape() {
  local command='' current=${COMP_WORDS[COMP_CWORD]} words
  ((COMP_CWORD < 2)) || command=${COMP_WORDS[1]}
  words=$(_jescape_words "${COMP_WORDS[0]/#\~/$HOME}" "$command" "${COMP_WORDS[COMP_CWORD - 1]}" "$current")
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _jescape jescape
