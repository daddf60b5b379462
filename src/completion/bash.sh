# shellcheck shell=bash
# Completes pipewright and ptoas in bash, from what their --help says.

_pipewright_words() {
  "$@" --help </dev/null 2>/dev/null | awk '@WORDS_AWK@' | cut -f1
}

_pipewright() {
  local program=("${1/#\~\//$HOME/}") current=$2 flag=$3 words word
  words=$(_pipewright_words "${program[@]}")
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == -* ]] || ! grep -qxF -- "$word" <<<"$words"; then break; fi
    program+=("$word")
    words=$(_pipewright_words "${program[@]}")
  done
  # Bash takes "=" as a word of its own.
  if [[ $flag == = ]]; then flag=${COMP_WORDS[COMP_CWORD - 2]}; fi
  if [[ $current == = ]]; then current=; fi

  COMPREPLY=()
  for word in $words; do
    if [[ $word == "$flag="* ]]; then
      word=${word#*=}
    elif [[ $word == *=* || ($word == -* && $current != -*) ]]; then
      continue
    fi
    if [[ $word == "$current"* ]]; then COMPREPLY+=("$word"); fi
  done
}

complete -o default -F _pipewright pipewright ptoas
