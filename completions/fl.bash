# Tab completion for fl. In ~/.bashrc:  eval "$(fl completion bash)"

_fl() {
    local answer line value word words=() values=() described=() rest=$COMP_LINE
    COMPREPLY=()
    # Bash also splits words at = and :, so join again the pieces that no space parted.
    for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        if [[ $rest == [[:space:]]* || ${#words[@]} -eq 0 ]]; then
            words+=("$word")
        else
            words[${#words[@]} - 1]+=$word
        fi
        rest=${rest#*"$word"}
    done
    answer=$(FL_COMPLETE=1 "${1/#\~/$HOME}" "${words[@]:1}" 2>/dev/null)
    if [[ $? -eq 3 ]]; then
        compopt -o default 2>/dev/null
        return 0
    fi
    # Only the piece after the last = or : is replaced.
    local kept=${words[${#words[@]} - 1]%"$2"}
    while IFS= read -r line; do
        [[ $line ]] || continue
        value=${line%%$'\t'*}
        [[ $kept == *[\'\"] ]] || printf -v value '%q' "${value:${#kept}}"
        values+=("$value")
        line=${line#*$'\t'}
        described+=("$value${line:+  ($line)}")
    done <<<"$answer"
    # Descriptions go only into the list that a second Tab shows, never onto the line.
    if [[ ${COMP_TYPE-} == 63 && ${#values[@]} -gt 1 ]]; then
        COMPREPLY=("${described[@]}")
    else
        COMPREPLY=("${values[@]}")
    fi
}

complete -F _fl fl
