# Turns the text of --help into lines of WORD, a tab and its meaning. A word is a command, a --flag or a --flag=choice.
function meaning(text) { text = $0; if (!sub(/^ +[^ ]+( [^ -][^ ]*)* +- /, "", text) && !sub(/^ +[^ ]+( [^ ]+)*  +/, "", text)) text = ""; return text }
/^  [a-z][-a-z]*  / { print $1 "\t" meaning() }
/^    =[^ <]/ { print flag $1 "\t" meaning() }
/^[^ ]/ { for (rest = $0; match(rest, /--[a-z][-_a-z0-9]*/); rest = substr(rest, RSTART + RLENGTH)) print substr(rest, RSTART, RLENGTH) "\t" }
/^  --?[A-Za-z]/ {
  flag = $1; sub(/[^-_A-Za-z0-9].*/, "", flag)
  print flag "\t" meaning()
  if (match($0, /^  [^ ]+[= ]<?[-a-z0-9]+([|][-a-z0-9]+)+>? /)) {
    count = split(substr($0, length(flag) + 3, RLENGTH - length(flag) - 2), choices, /[=<|> ]+/)
    for (i = 1; i <= count; i++) if (choices[i] != "") print flag "=" choices[i] "\t"
  }
}
