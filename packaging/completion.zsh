#compdef jescape
# Completion of jescape for zsh. Commands and options come from the program's own help.

local program=${(Q)~words[1]}
local -a choices
if ((CURRENT == 2)); then
  choices=(${(f)"$($program --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) \+/\1:/p')"})
  _describe command choices
elif [[ $PREFIX == -* ]]; then
  choices=(${(f)"$($program $words[2] --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]\+\)\( [A-Z:]\+\b\)\? */\2:/p')"})
  _describe option choices
else
  _files
fi
