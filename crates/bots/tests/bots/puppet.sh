# A sound bot that shoots in reading order, until its first argument makes it otherwise. That is
# shell code, run on each line before the bot's own; `continue` keeps the line from the bot. It sees
# the `line`, its first `word`, the `game`'s number and the count of `shots` fired in that game.

quirk=$1 game=0 shots=0

while read -r line; do
    word=${line%% *}
    eval "$quirk"
    case $word in
    rules)
        width=${line#*width=} width=${width%% *}
        echo ready
        ;;
    game)
        game=${line#game } game=${game%% *} shots=0
        ;;
    shoot)
        echo "$((shots % width)) $((shots / width))"
        shots=$((shots + 1))
        ;;
    quit) exit 0 ;;
    esac
done
