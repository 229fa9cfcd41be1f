#!/usr/bin/env bash
# A server's link and its defaults, and what it says to clients that do not speak as they should, while one plays on.
# usage: link.sh TACTUS
set -euo pipefail
tactus=$1
source "$(dirname "$0")/../../support/scratch.sh"
export XDG_STATE_HOME=$PWD/state
unset TACTUS_TOKEN
touch log

# serve NAME [OPTION...] starts a server that logs to NAME.log, and sets `link`, `port` and `server`.
serve() {
    "$tactus" serve "${@:2}" >"$1.out" 2>"$1.log" &
    server=$!
    await grep -qs 'join at' "$1.out"
    link=$(sed -n 's/^join at //p' "$1.out") port=$(sed -n 's/.*listening on .*://p' "$1.log")
}
stop() { kill -TERM $server && { wait $server || (($? == 143)); }; }
# ask TEXT prints all that the server answers.
ask() { (exec 3<>"/dev/tcp/127.0.0.1/$port" && printf %b "$1" >&3 && timeout 20 cat <&3 | tr -d '\0') 2>/dev/null || true; }
answers() { ask "$2" >log && grep -aq "$1" log || fail "${2:0:60} was not answered with $1"; }
upgrade="GET / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"

mkdir site
echo index.html >site/files.txt && echo 'the page' >site/index.html && echo secret >site/server.key
serve local arena --listen 0 --web site --record match.tactus
[[ $link == "http://127.0.0.1:$port/#join" ]] || fail "on loopback the link is $link"
printf '0.1s tap right\n' >keys.txt
"$tactus" join "$link" --headless --name $'Kim\e[31m' --lag 100ms --inputs keys.txt --json >kim.json 2>kim.log &
kim=$!
await grep -qs ' joined' local.log
ask 'GET / HTTP/1.1\r\nHost: local' >/dev/null &
unending=$!
answers 'the page' 'GET / HTTP/1.1\r\nHost: localhost\r\n\r\n'
grep -q 'Referrer-Policy: no-referrer' log || fail "the page may tell others its address"
answers ' 404 ' 'GET /server.key HTTP/1.1\r\nHost: localhost\r\n\r\n'
answers ' 403 ' "${upgrade}Host: other.example\r\n\r\n"
answers ' 403 ' "${upgrade}Host: localhost:$port\r\nOrigin: http://other.example\r\n\r\n"
answers ' 431 ' "GET / HTTP/1.1\r\nHost: localhost\r\nLong: $(printf '%09000d' 0)"
answers ' 400 ' 'POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n'
answers '^tactusN' 'tactusN\n\x02\0\0\0'
# A frame that says that it has 4 GiB gets the closing code 1009 at once.
(exec 3<>"/dev/tcp/127.0.0.1/$port" && printf %b "${upgrade}Host: localhost\r\n\r\n" >&3 && read -r _ <&3 &&
    printf '\x82\xff\0\0\0\1\0\0\0\0abcd' >&3 && timeout 20 cat <&3) | od -An -v -tx1 | tr -d ' \n' >log
grep -q 880203f1 log || fail "a huge frame was not refused"
wait $unending
await grep -qs 'its request took more than 5s' local.log
stop
wait $kim || fail "the player did not play on: $(cat kim.log)"
grep -q '"round_trip_ns":[1-9][0-9]\{8,\},' kim.json || fail "--lag added nothing: $(cat kim.json)"
! grep -q $'\e' local.log || fail "a name reached the log as more than text"

# A match is carried on, and gives its player the same seat by name.
serve resumed --resume match.tactus --listen 0 --for 0.3s --record more.tactus
grep -q 'waiting for players: 1 needed' resumed.log || fail "$(cat resumed.log)"
"$tactus" join "$link" --headless --name $'Kim\e[31m' --screen >log && grep -q 'player 1, checked' log || fail "the seat was another"
wait $server
"$tactus" verify more.tactus >log && "$tactus" inspect more.tactus --inputs >log && grep -q right log || fail "the old match is not in the new"

# A proxy arrives on loopback, so there is a token.
serve proxied arena --listen 0 --url https://games.example/arena
[[ $link =~ ^https://games\.example/arena/#token=[0-9a-f]{32}$ ]] || fail "behind a proxy the link is $link"
! "$tactus" join "$port" --headless >log 2>&1 && grep -q 'needs a token' log || fail "there was no need of the token"
stop

"$tactus" serve arena --listen 0.0.0.0:0 --for 0s --players 0 >log 2>&1 || { grep -q 'without OpenSSL' log && exit 0; }
serve open arena --listen 0.0.0.0:0 --record open.tactus
[[ $link =~ ^https://.*:$port/#token=([0-9a-f]{32})\&key=([0-9a-f]{64})$ ]] || fail "beyond loopback the link is $link"
token=${BASH_REMATCH[1]} key=${BASH_REMATCH[2]}
grep -q "key=$key" log && ! grep -q "$token" log || fail "the certificate was not kept, or the token was"
[[ $(stat -c %a state/tactus/server.pem) == 600 ]] || fail "others can read the server's key"
if command -v openssl >/dev/null; then
    [[ $(openssl x509 -in state/tactus/server.pem -outform der | sha256sum) == "$key "* ]] || fail "the key is no fingerprint"
fi
joins() { "$tactus" join "https://127.0.0.1:$port/#$1" --headless --for 0.1s >log 2>&1; }
! joins "token=$token&key=${key//[0-9]/0}" && grep -q "does not match the link's key" log || fail "another certificate was taken"
! joins "token=$token" && grep -q 'not trusted' log || fail "an unknown certificate was taken"
[[ -z $(ask 'GET / HTTP/1.1\r\nHost: localhost\r\n\r\n') ]] || fail "plain HTTP was answered on a port with TLS"
! grep -q joined open.log || fail "a client that does not trust the server said hello"
joins "token=$token&key=$key" || fail "the link does not work"
stop
! grep -aq "$token" open.log open.tactus || fail "the token was written down"
