# Completes lazzi in fish. The program itself says what fits.
function __lazzi_complete
    set -l words (commandline -opc | string replace -r '^~/' $HOME/)
    set -l typed (commandline -ct)
    set -l answer ($words[1] complete -- $words[2..] "$typed" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l value (string replace -r -- '^--[^=]*=' '' "$typed")
    set -l offers $answer[2..]
    switch "$answer[1]"
        case files
            set -a offers (__fish_complete_path "$value")
        case folders
            set -a offers (__fish_complete_directories "$value")
    end
    string join \n -- "$flag"$offers
end

complete -c lazzi -f -a '(__lazzi_complete)'
