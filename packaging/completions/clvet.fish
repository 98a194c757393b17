# Completion for clvet in fish. Commands, options and rules come from clvet's own help.

function __clvet_rules
    clvet explain | string replace -rf '^([a-z]\S*) +' '$1\t'
end

function __clvet_options --argument-names name
    set -l when "__fish_seen_subcommand_from $name"
    for line in (clvet $name --help)
        string match -qr '^  (-(?<short>\w), )?--(?<long>[\w-]+)(=(?<value>\S+))? +(?<text>.*)' \
            -- $line; or continue
        set -l how
        switch "$value"
            case 'RULE*'
                set how -x -a '(__fish_complete_list , __clvet_rules)'
            case '*|*'
                set how -x -a (string replace -a '|' ' ' $value)
            case FILE FOLDER PATH
                set how -r
            case ''
            case '*'
                set how -x
        end
        test -n "$short"; and set -a how -s $short
        complete -c clvet -n $when -l $long -d $text $how
    end
end

complete -c clvet -n __fish_use_subcommand -l help -d 'List the commands'
complete -c clvet -n __fish_use_subcommand -l version -d 'Give the version'
complete -c clvet -n '__fish_seen_subcommand_from explain' -f -a '(__clvet_rules)'
for line in (clvet --help)
    string match -qr '^  (?<name>[a-z]\S*) +(?<text>.*)' -- $line; or continue
    complete -c clvet -n __fish_use_subcommand -f -a $name -d $text
    __clvet_options $name
end
