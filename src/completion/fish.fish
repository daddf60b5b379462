# Completes pipewright and ptoas in fish, from what their --help says.

function __pipewright_words
    $argv --help </dev/null 2>/dev/null | awk '@WORDS_AWK@'
end

function __pipewright_complete
    set -l before (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $before[1])
    set -l known (__pipewright_words $program)
    for word in $before[2..]
        contains -- $word (string match -r '^[a-z][^\t]*' -- $known); or break
        set -a program $word
        set known (__pipewright_words $program)
    end

    switch $current
        case '-*=*'
            set -l flag (string split -f1 = -- $current)
            string match -- "$flag=*" $known
            or printf '%s\n' $flag=(__fish_complete_path (string replace -r '^[^=]*=' '' -- $current))
        case '-*'
            string match -r '^-[^\t=]*\t.*' -- $known
        case '*'
            string replace -rf '^'(string escape --style=regex -- $before[-1])= '' -- $known
            or string match -v -- '-*' $known
            or __fish_complete_path $current
    end
end

for program in pipewright ptoas
    complete --command $program --no-files --arguments '(__pipewright_complete)'
end
