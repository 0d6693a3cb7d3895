#!/bin/sh
# Puts this folder's Face Analyst in the current user's application menu. Run it again after a move.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
# Exec is unescaped twice: once as a string of the entry, then as a quoted argument.
program=$(printf '%s/analyst-app' "$here" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/analyst-app.desktop"
    printf 'Exec="%s" %%f\nIcon=%s/analyst-app.png\n' "$program" "$here"
} >"$menu/analyst-app.desktop"
echo "Added $menu/analyst-app.desktop"
