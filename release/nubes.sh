#!/bin/sh
# The `nubes` command. A link to this file works from any folder.
self=$0
while :; do
    case $self in */*) ;; *) self=./$self ;; esac
    [ -L "$self" ] || break
    target=$(command -p readlink "$self") || exit
    case $target in /*) self=$target ;; *) self=${self%/*}/$target ;; esac
done
program=${self%/*}/@PROGRAM@
if [ ! -x "$program" ]; then
    echo "$program is missing or cannot be run. Unpack the whole zip with unzip, and link to its nubes." >&2
    exit 2
fi
exec "$program" nubes "$@"
