#!/bin/sh
# Plays one Robocode pairing for `bship-bench tournament --referee`.
#
#     referee.sh [FOLDER...] PLAYER OPPONENT ROUNDS SEED
#
# Each folder holds robots of your own. Everything is built in a temporary folder for this pairing
# alone, so pairings can run side by side and never meet a stale class.
set -eu

jar=${ROBOCODE_JAR:-/usr/share/java/robocode.jar}
samples=${ROBOCODE_SAMPLES:-/usr/share/games/robocode/robots}

missing() {
    echo "$1 is not installed." >&2
    echo "On Debian or Ubuntu, run: sudo apt-get install robocode default-jdk-headless" >&2
    exit 1
}
command -v java >/dev/null || missing "Java"
[ -f "$jar" ] || missing "Robocode ($jar)"
command -v javac >/dev/null || missing "The Java compiler"

here=$(dirname "$0")
home=$(mktemp -d "${TMPDIR:-/tmp}/bship-robocode.XXXXXX")
trap 'rm -rf "$home"' EXIT

# Robocode reaches into Java's handler of jar files and confines robots with a security manager.
# The referee reaches into java.lang to seed Math.random.
status=0
java -Xmx512m -XX:+UseSerialGC -XX:-UsePerfData -Djava.awt.headless=true \
    -Djava.security.manager=allow \
    --add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED \
    --add-opens=java.base/java.lang=ALL-UNNAMED \
    -cp "$jar" "$here/Referee.java" "$home" "$samples" "$here/robots" "$@" \
    2>"$home/errors" || status=$?

# Java's warnings about that security manager would bury the reason for a failure.
sed '/^WARNING: /d' "$home/errors" >&2
exit "$status"
