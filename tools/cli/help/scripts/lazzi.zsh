#compdef lazzi
# Completes lazzi in zsh. The program itself says what fits.
_lazzi() {
    local -a typed answer offers
    local result=1
    typed=("${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")
    typed=("${(@)typed/#\~\//$HOME/}")
    answer=("${(@f)$("$typed[1]" complete -- "${(@)typed[2,-1]}" 2>/dev/null)}")
    offers=("${(@)${(@)answer[2,-1]}/$'\t'/:}")
    compset -P 1 '--*='
    _describe lazzi offers && result=0
    case $answer[1] in
    files) _files && result=0 ;;
    folders) _files -/ && result=0 ;;
    esac
    return result
}

if [[ $funcstack[1] == _lazzi ]]; then
    _lazzi "$@"
else
    compdef _lazzi lazzi
fi
