# Tab completion for fl. In ~/.config/fish/config.fish:  fl completion fish | source

function __fl_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l partial (commandline --current-token --cut-at-cursor)
    env FL_COMPLETE=1 $words[1] (string escape -- $words[2..]) "$partial" 2>/dev/null
    if test $status -eq 3
        __fish_complete_path "$partial"
    end
end

complete --command fl --no-files --keep-order --arguments '(__fl_complete)'
