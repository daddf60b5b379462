#compdef pipewright ptoas
# Completes pipewright and ptoas in zsh, from what their --help says.

_pipewright_words() {
  "$@" --help </dev/null 2>/dev/null | awk '@WORDS_AWK@' | tr '\t' :
}

_pipewright() {
  local -a program=(${(Q)words[1]/#\~\//$HOME/}) known choices
  local word flag=$words[CURRENT-1]
  known=(${(f)"$(_pipewright_words $program)"})
  for word in $words[2,CURRENT-1]; do
    [[ $word != -* && -n ${(M)known:#$word:*} ]] || break
    program+=($word)
    known=(${(f)"$(_pipewright_words $program)"})
  done

  if [[ $PREFIX == -*=* ]]; then
    flag=${PREFIX%%=*}
    compset -P '*='
  elif [[ $PREFIX == -* ]]; then
    choices=(${(M)known:#-[^:=]#:*})
    _describe flag choices
    return
  fi
  choices=(${${${(M)known:#$flag=*}#*=}%:} ${known:#-*})
  if (($#choices)); then _describe word choices; else _files; fi
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _pipewright "$@"; else compdef _pipewright pipewright ptoas; fi
