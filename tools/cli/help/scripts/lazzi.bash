# shellcheck shell=bash
# Completes lazzi in bash. The program itself says what fits.
_lazzi() {
    local line=${COMP_LINE:0:COMP_POINT} words answer
    # COMP_WORDS would come apart at each = and :. Without -r, a space may be escaped.
    # shellcheck disable=SC2162
    read -a words <<<"$line"
    [[ $line != *[^\\][[:space:]] ]] || words+=("")
    words=("${words[@]/#\~\//$HOME/}")
    mapfile -t answer < <("${words[0]}" complete -- "${words[@]:1}" 2>/dev/null | cut -f 1)
    COMPREPLY=("${answer[@]:1}")
    local typed=${words[-1]#--*=} kind
    case ${answer[0]-} in
    files) kind=-f ;;
    folders) kind=-d ;;
    *) return ;;
    esac
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$kind" -- "${typed#[\"\']}")
}
complete -F _lazzi lazzi
