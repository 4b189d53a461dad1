#!/bin/sh
# pass-signals.sh LAUNCHER COMMAND
# Asks the command to stop once the launcher, a PHP that can catch no signal, has been sent one.

exec 2>/dev/null
launcher=$1 command=$2
# A signal to the whole group has reached the command too, and a second would end it at once.
trap 'passed=1' HUP INT QUIT TERM

# status PID FIELD: sets "value", which is empty once the process is gone.
status() {
    value=
    while read -r name value _ && [ "$name" != "$2:" ]; do :; done <"/proc/$1/status"
}

lives() { status "$1" State && [ -n "$value" ] && [ "$value" != Z ]; }

# It has ended; or it is stopped, and has one pending; or it is a container's first process, which lives on
# after PHP's own handler has removed itself.
was_signalled() {
    ! lives "$launcher" || { status "$launcher" ShdPnd && [ $((0x0$value & 0x4007)) != 0 ]; } ||
        { status "$launcher" SigCgt && [ "$value" != "$caught" ]; }
}

status "$launcher" SigCgt
caught=$value
# A container ends with the child of its init. That child survives a signal for as long as it is stopped.
status "$launcher" PPid
case $value:$(cat /proc/1/comm) in
1:tini* | 1:*-init | 1:catatonit) kill -STOP "$launcher" ;;
esac

while lives "$command"; do
    if was_signalled && [ -z "$passed" ]; then
        passed=1
        kill -TERM "$command"
    fi
    sleep 0.2
done
kill -CONT "$launcher"
